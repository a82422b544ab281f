"""Which features differ most between the training and the test rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from skyfold.learn.encoding import array_columns

MOST_FEATURES = 12


@dataclass(frozen=True)
class Typical:
    """What a feature usually is in one split."""

    value: float | str | None
    """The median, or the commonest text; None if every value is missing."""
    missing: float


@dataclass(frozen=True)
class Drift:
    """How far a feature differs between the training and the test rows."""

    feature: str
    distance: float
    train: Typical
    test: Typical


def largest_drifts(train: pd.DataFrame, test: pd.DataFrame) -> list[Drift]:
    """The features that differ most between the two."""
    train = train.drop(columns=array_columns(train))
    distances = {name: _distance(train[name], test[name]) for name in train}
    return [
        Drift(name, distances[name], _typical(train[name]), _typical(test[name]))
        for name in sorted(distances, key=lambda name: -distances[name])[:MOST_FEATURES]
    ]


def _distance(train: pd.Series, test: pd.Series) -> float:
    """Kolmogorov-Smirnov, with gaps sorted last. For text, the largest change in a share."""
    if not pd.api.types.is_numeric_dtype(train):
        before, after = (part.value_counts(normalize=True, dropna=False) for part in (train, test))
        return float(before.sub(after, fill_value=0).abs().max())
    samples = [np.sort(part.to_numpy(float)) for part in (train, test)]
    before, after = (s.searchsorted(np.concatenate(samples), "right") / len(s) for s in samples)
    return float(np.abs(before - after).max())


def _typical(column: pd.Series) -> Typical:
    known, missing = column.dropna(), float(column.isna().mean())
    if known.empty:
        return Typical(None, missing)
    is_number = pd.api.types.is_numeric_dtype(known)
    return Typical(float(known.median()) if is_number else str(known.mode()[0]), missing)
