"""Prediction intervals for numbers, from held-out errors (split conformal)."""

import numpy as np

from skyfold.learn.arrays import Array, State

COVERAGE = 0.8


def fit_interval(predicted: Array, y: Array) -> State:
    """Errors grow with the prediction, so the width follows a line fitted to their size."""
    error = y - predicted
    size = np.abs(error)
    centre = predicted.mean()
    slope = (predicted - centre) @ size / max(((predicted - centre) ** 2).sum(), 1e-12)
    interval = {
        "slope": float(slope),
        "offset": float(size.mean() - slope * centre),
        "least": float(max(size.mean() / 3, 1e-12)),
    }
    level = min(1.0, COVERAGE * (1 + 1 / len(y)))
    return {**interval, "reach": float(np.quantile(size / _spread(interval, predicted), level))}


def bounds(interval: State, predicted: Array) -> Array:
    """(rows, 2): the lower and the upper end."""
    reach = interval["reach"] * _spread(interval, predicted)
    return np.column_stack([predicted - reach, predicted + reach])


def _spread(interval: State, predicted: Array) -> Array:
    line = interval["slope"] * predicted + interval["offset"]
    return np.asarray(np.maximum(line, interval["least"]))
