"""Correcting the first estimates of a series, which starts from a typical value.

A series may also be cut from the middle of a longer one. So once any estimate is too high for a
start, the series no longer counts as young.
"""

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array, State

_PENALTY = 50.0
"""With few young rows, the correction stays small."""
_STEP_UNIT = 10.0
_SERIES_TO_TRUST = 5


def fit_youth(settings: State, predicted: Array, y: Array, youth: Array, series: int) -> State:
    """`youth` is from `youth_of`, and `series` counts those that the rows belong to.

    What young rows lose, all rows regain as an offset, since the models are right on average. A
    free offset would learn the held-out bias of a few series, which is noise.
    """
    terms = _terms(settings, predicted, youth)
    usual = terms.mean(axis=0) * series / (series + _SERIES_TO_TRUST)
    terms -= usual
    gram = terms.T @ terms + _PENALTY * np.eye(terms.shape[1])
    weights = np.linalg.solve(gram, terms.T @ (y - predicted))
    return {**settings, "weights": weights.tolist(), "offset": float(-usual @ weights)}


def youth_of(settings: State, predicted: Array, rows: pd.DataFrame, series: str | None) -> Array:
    """From 1 at an `age` of 0 to 0 after `hours`; also 0 if the age is unknown or overruled."""
    if not series or "age" not in rows:
        return np.zeros(len(predicted))
    ordered = rows[[series, "time"]].assign(value=predicted).sort_values("time", kind="stable")
    highest = ordered.groupby(series)["value"].cummax().reindex(rows.index).to_numpy()
    ages = rows["age"].where(rows["age"] >= 0).to_numpy(float)
    left = (1 - ages / 3600 / settings["hours"]).clip(0, 1)
    return np.asarray(np.nan_to_num(left**2) * np.interp(highest, settings["overruled"], [1, 0]))


def corrected(fitted: State, predicted: Array, youth: Array) -> Array:
    """The estimates, drawn towards the typical start."""
    change = _terms(fitted, predicted, youth) @ fitted["weights"] + fitted["offset"]
    return np.asarray(predicted + change)


def _terms(settings: State, predicted: Array, youth: Array) -> Array:
    return np.column_stack([youth * (predicted - settings["start"]), youth * _STEP_UNIT])
