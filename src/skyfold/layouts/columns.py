"""Which columns of a user's table are features, and how each is read."""

from typing import Any

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.layouts.labels import spelling_key
from skyfold.learn.encoding import MOST_CATEGORIES
from skyfold.tables import Table, normalise

_FEWEST_TO_TELL = 30
_FLOAT32_REACH = 10_000
"""Values this many spreads from zero would lose their finer digits as 32-bit floats."""


def choose_columns(train: Table, taken: list[str]) -> tuple[dict[str, Any], list[str]]:
    """Each feature's reading, and notes on the columns that are left out.

    A reading is `text`, `exact text`, or for a number the offset that is taken off it.
    """
    readings: dict[str, Any] = {}
    left_out: dict[str, list[str]] = {}
    varied = []
    for name in train.columns:
        if normalise(name) in map(normalise, taken):
            continue
        kind = train.kind(name)
        reading: str | float | None
        if kind == "number":
            reading = _number_reading(train.numbers(name))
        elif kind == "text":
            reading = _text_reading(train.text(name, blank_ok=True))
        else:
            left_out.setdefault("times" if kind == "time" else "empty", []).append(name)
            continue
        if reading is None:
            left_out.setdefault("identifiers", []).append(name)
        else:
            readings[name] = reading
            if kind == "text" and train.text(name, blank_ok=True).nunique() > MOST_CATEGORIES:
                varied.append(name)
    if not readings:
        raise InputError(f"{train.path}: no column is left to serve as a feature")
    notes = [
        f"Not used as features ({why}): {', '.join(names)}." for why, names in left_out.items()
    ]
    if varied:
        listed = ", ".join(varied)
        notes.append(
            f"Read as text, of which the {MOST_CATEGORIES} commonest values count: {listed}."
        )
    return readings, notes


def read_column(table: Table, name: str, reading: str | float) -> Any:
    """A feature column, read as it was in training."""
    if not table.has(name):
        cause = f"has no column '{name}', which is a feature in training"
        raise InputError(f"{table.path}: {cause}; add it here, or train with it under 'ignore'")
    if not isinstance(reading, str):
        return (table.numbers(name) - reading).astype(np.float32)
    text = table.text(name, blank_ok=True)
    if reading == "text":
        text = text.map({value: spelling_key(value) for value in text.dropna().unique()})
    return text.astype("str").array


def _number_reading(numbers: np.ndarray) -> float | None:
    """None for a count of the rows, in any order, which could give their order away."""
    known = numbers[~np.isnan(numbers)]
    if not len(known):
        return 0.0
    crowded = len(known) >= _FEWEST_TO_TELL and np.ptp(known) < 2 * len(known)
    if crowded and not (known % 1).any() and len(np.unique(known)) == len(numbers):
        return None
    return float(known.min()) if abs(known.mean()) > _FLOAT32_REACH * known.std() else 0.0


def _text_reading(text: pd.Series) -> str | None:
    """None for text that never repeats."""
    values = text.dropna().unique()
    if len(values) == len(text) >= _FEWEST_TO_TELL:
        return None
    # Where letter case is all that varies, as in AA, Aa and aa, it must be what is meant.
    return "exact text" if len(set(map(spelling_key, values))) == 1 < len(values) else "text"
