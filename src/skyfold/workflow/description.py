"""What must be known of a task to read new rows for it and to name its predictions."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Description:
    layout: str
    id: str
    target: str
    classes: list[str] = field(default_factory=list)
    """Empty when the target is a number."""
    headers: list[list[str]] = field(default_factory=list)
    """The submission's columns in order, each as [our name, its header]."""
    columns: dict[str, str | float] = field(default_factory=dict)
    """A table's feature columns, each with how it is read; see `layouts.columns`."""
    time: str | None = None
    position: dict[str, str] | None = None
    site: list[float] | None = None
    palette: list[list[float]] | None = None
    """The colour bar of the first training frame, for the published look-up."""
    simulated: bool = False

    @property
    def outputs(self) -> list[str]:
        return self.classes or [self.target]

    @property
    def has_images(self) -> bool:
        return self.layout in ("ioai", "nasa")

    def camera(self, kind: str) -> dict[str, Any]:
        """How to read a frame as a map of this kind."""
        palette = self.palette if kind == "coldness" else None
        return {"colour": self.layout == "ioai", "palette": palette}

    def options(self, keys: tuple[str, ...]) -> dict[str, Any]:
        return {key: getattr(self, key) for key in keys}
