"""What must be known of a task to read new rows for it and to name its predictions."""

from dataclasses import dataclass, field


@dataclass
class Description:
    layout: str
    id: str
    target: str
    classes: list[str] = field(default_factory=list)
    """Empty when the target is a number."""
    headers: list[list[str]] = field(default_factory=list)
    """The submission's columns in order, each as [our name, its header]."""
    columns: dict[str, str] = field(default_factory=dict)
    """A table's feature columns, each a `number` or `text`."""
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
