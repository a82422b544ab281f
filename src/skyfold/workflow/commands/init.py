"""`skyfold init`."""

from typing import Annotated, Literal

import typer

from skyfold.workflow.project import PROJECT


def init(layout: Annotated[Literal["ioai", "nasa", "aicup", "table"], typer.Argument()]) -> None:
    """Print a commented config to start from."""
    for part in (layout, "common"):
        print((PROJECT / "config" / "templates" / f"{part}.yaml").read_text(), end="")
