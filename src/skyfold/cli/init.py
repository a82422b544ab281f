"""`skyfold init`."""

from typing import Annotated

import typer

from skyfold.config.layouts import LAYOUTS
from skyfold.errors import InputError
from skyfold.paths import PROJECT


def init(layout: Annotated[str, typer.Argument(metavar="|".join(LAYOUTS))]) -> None:
    """Print a commented config to start from."""
    from skyfold.settings import unknown

    if layout not in LAYOUTS:
        raise InputError(unknown("layout", layout, LAYOUTS))
    for part in (layout, "common"):
        print((PROJECT / "config" / "templates" / f"{part}.yaml").read_text(), end="")
