"""How many storms, days or groups lie behind a score. Their rows are too alike to count."""

import pandas as pd

from skyfold.learn.arrays import Array

ENOUGH_UNITS = 10
"""An interval from fewer is likely too narrow."""
FEW_UNITS = 5
"""A score from fewer is marked as rough."""


def unit_name(scheme: str) -> str:
    """What a scheme holds out."""
    return "day" if scheme == "forward" else scheme


def counted(count: int, noun: str) -> str:
    """As in `1 storm` and `1,032 frames`, from the noun's singular."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def units_by_class(y: Array, units: pd.Series, classes: int) -> list[int]:
    """In how many units each class was seen."""
    return list(units.groupby(y).nunique().reindex(range(classes), fill_value=0))
