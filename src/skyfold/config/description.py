"""What must be known of a task to read new rows for it and to name its predictions."""

from dataclasses import dataclass, field
from typing import Any

from skyfold.wording import usual_metric


@dataclass
class Description:
    """A layout fills it in, and a saved model keeps it."""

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
    series: str | None = None
    """The column of the rows that names what each is a moment of, and is held out whole."""
    colour: bool = False
    """Whether the frames are colour-enhanced."""
    grid: dict[str, Any] | None = None
    """Of the kelvin maps: `km_per_pixel`, `side`, and the `grey_kelvin` of black and white."""
    plots: dict[str, Any] | None = None
    """How to read tables of plots: the `names` of the columns measured on, and the `pause`."""

    missing: list[str] | None = None
    """The task's codes for a missing value."""
    ranges: dict[str, list[float]] = field(default_factory=dict)
    """Of a table's number columns in training, to tell a new code from a real value."""
    forms: dict[str, str] = field(default_factory=dict)
    """How the training table wrote numbers and dates; see `Table.forms`."""

    metric: str | None = None
    answer: dict[str, str] | None = None
    """Where a template wants one column: its `header`, its `form`, and any `class`."""

    @property
    def scored_by(self) -> str:
        """The headline metric."""
        return self.metric or usual_metric(bool(self.classes))

    @property
    def outputs(self) -> list[str]:
        """The classes, or the one number."""
        return self.classes or [self.target]

    def camera(self, kind: str) -> dict[str, Any]:
        """How to read a frame as a map of this kind."""
        if kind == "coldness" or not self.grid:
            return {"colour": self.colour, "palette": self.palette}
        scale = {key: self.grid[key] for key in ("side", "grey_kelvin")}
        return {"colour": self.colour, "palette": None, **scale}

    def options(self, keys: tuple[str, ...]) -> dict[str, Any]:
        """These fields, as keywords for a feature set's function."""
        return {key: getattr(self, key) for key in keys}
