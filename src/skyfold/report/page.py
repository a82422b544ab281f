"""Filling the page's templates."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, FunctionLoader, PackageLoader, StrictUndefined

from skyfold.report.support import counted


def render_page(content: Mapping[str, Any], template: str = "page.html") -> str:
    """All text is escaped, and no template marks any as safe."""
    environment = Environment(
        loader=ChoiceLoader([FunctionLoader(_plugin_template), PackageLoader("skyfold.report")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"fixed": _fixed, "commas": "{:,}".format, "counted": counted}
    return environment.get_template(template).render(content)


def _plugin_template(name: str) -> str | None:
    return Path(name).read_text(encoding="utf-8") if Path(name).is_absolute() else None


def _fixed(value: float | None, pattern: str = ".2f") -> str:
    return "–" if value is None or value != value else format(value, pattern)
