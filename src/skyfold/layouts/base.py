"""The one interface of all layouts, which training, `predict` and the report call."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar

import pandas as pd

from skyfold.config.description import Description
from skyfold.config.feature_sets import FEATURE_SETS
from skyfold.config.layouts import LAYOUTS
from skyfold.errors import InputError
from skyfold.layouts.staging import Dataset, Staging
from skyfold.learn.arrays import Array
from skyfold.radar.policy import Policy
from skyfold.report.run import Run, Sections

Part = tuple[pd.DataFrame, dict[str, pd.DataFrame]]
"""Where and when some rows are, and their own features by set."""


@dataclass(frozen=True)
class Request:
    """What a saved model needs to have measured on new data."""

    description: Description
    options: dict[str, dict[str, Any]]
    """The keywords of each feature set in use."""
    needs_time: bool
    track: Path | None = None
    """A file that says where storms are."""
    policy: Policy | None = None
    """With one, each track's row also has its `exposure`."""
    drawn: bool = False
    """Whether each track's row also has its ends and the distance between them, for a page."""

    def sets(self, source: str) -> dict[str, dict[str, Any]]:
        """The sets that are made from this source, each with its keywords."""
        return {n: each for n, each in self.options.items() if FEATURE_SETS[n].source == source}


class Layout(ABC):
    """A layout reads training data and new data. All else has a default."""

    noun: ClassVar[str] = "rows"
    unit: ClassVar[str] = ""
    """Of a target that is a number."""
    least: ClassVar[float] = -math.inf
    """No interval reaches below this."""
    refuses_rows: ClassVar[bool] = False
    """Whether rows may have a `problem`. Such a row has no features, and gets no prediction."""

    @abstractmethod
    def read(self, task: dict[str, Any], staging: Staging) -> Dataset:
        """Check the data that a task's keys name, and stage it for the rules."""

    @abstractmethod
    def measure(self, paths: list[Path], request: Request) -> Iterable[Part]:
        """The rows of new data and their own features, in parts of any size."""

    def details(self, predicted: Array) -> dict[str, Array]:
        """Further columns of the predictions."""
        return {}

    def arranged(self, predictions: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
        """The predictions of new data as its user gets them."""
        return predictions

    def doubt_of_history(self, rows: pd.DataFrame) -> str:
        """Why the times of new rows seem to be in another unit, which stops a prediction."""
        return ""

    def notes_on_history(self, rows: pd.DataFrame, training: pd.DataFrame | None) -> Iterable[str]:
        """Where the history of new rows may not be what was meant."""
        return ()

    def notes_on_youth(self, rows: pd.DataFrame) -> Iterable[str]:
        """Where a model that allows for youth takes new rows for the start of their series."""
        return ()

    def route(self, gate: Array, experts: Array) -> Array:
        """Combine a gate's predictions with those of the experts in the target's categories."""
        raise InputError("a model of experts needs a layout whose target has categories")

    def add_scores(self, run: Run) -> None:
        """Add to `run.metrics` what is particular to this kind of data."""
        return

    def report_sections(self, run: Run) -> Sections:
        """The parts of the report that are particular to this kind of data."""
        return Sections()


def layout_named(name: str) -> Layout:
    """The layout of this name. Only its own libraries are imported."""
    layout: Layout = resolve_name(LAYOUTS[name].layout)()
    return layout
