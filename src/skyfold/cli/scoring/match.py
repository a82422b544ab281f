"""Predictions paired with their truth, and an account of the rows that found none."""

from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from skyfold.learn.arrays import Array


class Columns(NamedTuple):
    """The columns that the user named."""

    id: str | None
    target: str | None
    time: str | None
    group: str | None


@dataclass
class Match:
    """The scored rows of a submission."""

    rows: pd.DataFrame
    """Where known, the `storm`, `time` and `group` of each row."""
    predicted: Array
    truths: dict[str, Array]
    """Each reading of the truth, by name."""
    left_out: dict[str, list[str]]
    """The ids that are not scored, by cause."""
    classes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    bounds: Array | None = None
    """The lower and upper end of each prediction's interval."""
    baseline: Array | None = None
    """Another method's predictions, with NaN where it has none."""
    labels_only: bool = False
    """Whether the submission names a class for each row, and gives no probabilities."""
    winds: bool = False
    """Whether the truth is a wind, and so has a category."""
