"""`skyfold fetch`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Layout(StrEnum):
    """The layouts that have public data."""

    IOAI = "ioai"
    NASA = "nasa"


def fetch(
    dataset: Annotated[Layout, typer.Argument(metavar="ioai|nasa", show_default=False)],
    folder: Annotated[Path, typer.Argument(help="Where to put it.", show_default=False)],
    storms: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Only the first N training and N test storms."),
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="URL", help="A mirror of the data folder.")
    ] = None,
) -> None:
    """Download a public data set. Run it again to resume, or to check and mend the files."""
    from skyfold.cli.downloads.download import download

    download(dataset.value, folder, storms, source)
