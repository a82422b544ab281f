"""Prediction intervals for numbers, from held-out errors near each prediction."""

import numpy as np

from skyfold.learn.arrays import Array, State

COVERAGE = 0.8
_KNOTS, _TURNS = 25, 4
_NEAR = 0.2
"""How near in predictions' standard deviations, where there are enough rows."""
_FEWEST_ROWS, _MOST_ROWS = 150, 20_000


def fit_interval(predicted: Array, y: Array, young: Array, rise: Array | None = None) -> State:
    """The interval's reach along the range of predictions. Young rows get one of their own.

    It widens with each row's `rise`, as far as the errors do.
    """
    size = np.abs(y - predicted)
    interval = _by_age(predicted, size, young)
    if rise is not None and np.count_nonzero(rise) >= _FEWEST_ROWS:
        # In turns, since at first the reaches hold part of what rising adds.
        for _ in range(_TURNS):
            widening = _fit_widening(size, _reach(interval, predicted, young), rise)
            interval = _by_age(predicted, size / _widths(widening, rise), young)
            interval["widening"] = widening
    return interval


def bounds(interval: State, predicted: Array, young: Array, rise: Array | None = None) -> Array:
    """(rows, 2): the lower and the upper end."""
    reach = _reach(interval, predicted, young)
    if rise is not None and (widening := interval.get("widening")):
        reach = reach * _widths(widening, rise)
    return np.column_stack([predicted - reach, predicted + reach])


def _fit_widening(size: Array, reach: Array, rise: Array) -> State:
    most = float(np.quantile(rise[rise > 0], 0.98))
    design = np.column_stack([reach, reach * rise.clip(max=most)])
    steady, per_rise = np.linalg.lstsq(design, size)[0]
    return {"per_rise": float(max(per_rise, 0) / steady) if steady > 0 else 0.0, "most": most}


def _widths(widening: State, rise: Array) -> Array:
    return np.asarray(1 + widening["per_rise"] * rise.clip(max=widening["most"]))


def _by_age(predicted: Array, size: Array, young: Array) -> State:
    if _FEWEST_ROWS <= young.sum() <= len(size) - _FEWEST_ROWS:
        own = _reaches(predicted[young], size[young])
        return {**_reaches(predicted[~young], size[~young]), "young": own}
    return _reaches(predicted, size)


def _reach(interval: State, predicted: Array, young: Array) -> Array:
    reach = np.interp(predicted, interval["knots"], interval["reaches"])
    if own := interval.get("young"):
        # A row that is young but far along was not a start after all.
        is_start = young & (predicted <= own["knots"][-1])
        reach = np.where(is_start, np.interp(predicted, own["knots"], own["reaches"]), reach)
    return np.asarray(reach)


def _reaches(predicted: Array, size: Array) -> State:
    order = np.argsort(size, kind="stable")[:: 1 + len(size) // _MOST_ROWS]
    predicted, size = predicted[order], size[order]
    low, high = np.quantile(predicted, [0.001, 0.999])
    knots, reaches = np.unique(np.linspace(low, high, _KNOTS)), []
    for knot in knots:
        distance = np.abs(predicted - knot)
        enough = np.quantile(distance, min(1.0, _FEWEST_ROWS / len(size)))
        weight = np.exp(-0.5 * (distance / max(_NEAR * predicted.std(), enough, 1e-12)) ** 2)
        # As in split conformal prediction, the new row counts as one more, and as the largest.
        at = np.searchsorted(weight.cumsum(), COVERAGE * (weight.sum() + 1))
        reaches.append(float(size[min(at, len(size) - 1)]))
    return {"knots": knots.tolist(), "reaches": reaches}
