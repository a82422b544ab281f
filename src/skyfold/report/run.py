"""What a layout is shown of a finished run, and what it hands back for the page."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from skyfold.config.description import Description
from skyfold.learn.arrays import Array


@dataclass(frozen=True)
class Run:
    """A run's held-out results. The fields from `test` on are there only for the report."""

    description: Description
    metrics: dict[str, Any]
    rows: pd.DataFrame
    """The training rows as in `folds.parquet`, with the label in `y`."""
    held_out: dict[str, Array]
    """Under the headline scheme: the `ensemble`, its `bounds`, and all `models`."""
    models: dict[str, dict[str, Any]]
    """The settings of each model, in the order of `held_out["models"]`."""

    test: pd.DataFrame | None = None
    """The test rows with `y`, which may be missing, `predicted`, `lower` and `upper`."""
    shards: list[Path] = field(default_factory=list)
    """The training data as the layout staged it."""
    test_shards: list[Path] = field(default_factory=list)
    """The same of labelled test frames."""
    members: dict[str, list[Path]] = field(default_factory=dict)
    """The folders of each shipped model's fits."""
    features: Callable[[str, Iterable[str], Array], pd.DataFrame] | None = None
    """Reads these feature sets of the chosen rows of `train` or `test`."""

    @property
    def scheme(self) -> str:
        """The headline scheme."""
        return str(self.metrics["headline"]["scheme"])

    @property
    def units(self) -> pd.Series:
        """The storm, day or group that each row was held out with."""
        return self.rows[f"{self.scheme}_unit"]


@dataclass(frozen=True)
class Sections:
    """A layout's own parts of the report."""

    templates: list[str] = field(default_factory=list)
    """Jinja templates, by their name in the package or by an absolute path."""
    values: dict[str, Any] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    """The title of each anchor, for the page's menu."""
    examples: dict[int, list[Any]] = field(default_factory=dict)
    """Charts to show beside each class's curves."""
    examples_caption: str = ""
    cautions: list[str] = field(default_factory=list)
    """Sentences for the first screen's list of what to distrust."""
