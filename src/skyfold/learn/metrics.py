"""Scores, with intervals from resampling whole held-out units.

Every metric is built from sums per unit and a matrix of draws (resamples, units), so one formula
serves a score and its interval. Labels are class numbers, or the numbers themselves.
"""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from skyfold.learn.arrays import Array
from skyfold.wording import HIGHER_IS_BETTER

CONFIDENCE = 0.95
RESAMPLES = 1000
MOST_UNITS = 500
"""More units than this are resampled in random bundles, which leaves the spread as it is."""
_MOST_THRESHOLDS = 400
"""Of a class's precision curve in resamples, which are then shifted by what that loses."""
_OF_NUMBERS = ("rmse", "mae", "bias", "relative_rmse")


@dataclass(frozen=True)
class _Totals:
    """Weighted sums over the rows of each resample."""

    unit: Array
    draws: Array
    weight: Array

    def by(self, cell: Array, width: int, chosen: Array | slice = slice(None)) -> Array:
        """(resamples, width): the weight of the chosen rows in each cell."""
        cells, size = (self.unit * width + cell)[chosen], self.draws.shape[1] * width
        return np.asarray(
            self.draws @ np.bincount(cells, self.weight[chosen], size).reshape(-1, width)
        )

    def mean(self, values: Array) -> Array:
        """One for each resample."""
        sums, total = (np.bincount(self.unit, each) for each in (self.weight * values, self.weight))
        return np.asarray(self.draws @ sums / (self.draws @ total))

    def of_all_rows(self) -> "_Totals":
        """The rows as they are."""
        return _Totals(*_all_rows(self.unit), self.weight)


def _average_precisions(y: Array, predicted: Array, totals: _Totals, shift: bool = True) -> Array:
    """(resamples, classes); NaN where a class has no row. Tied scores count as one step.

    Without `shift`, resamples keep what fewer thresholds lose, so only their spread is right.
    """
    result = np.full((len(totals.draws), predicted.shape[1]), np.nan)
    for label in np.flatnonzero(np.bincount(y)):
        precision = partial(_average_precision, predicted[:, label], y == label)
        levels = np.unique(predicted[y == label, label])
        few = levels[:: 1 + (len(levels) - 1) // _MOST_THRESHOLDS if len(totals.draws) > 1 else 1]
        result[:, label] = precision(few, totals)
        if shift and len(few) < len(levels):
            whole = totals.of_all_rows()
            result[:, label] += (precision(levels, whole) - precision(few, whole))[0]
    return result


def _average_precision(score: Array, positive: Array, thresholds: Array, totals: _Totals) -> Array:
    cell = len(thresholds) - np.searchsorted(thresholds, score, side="right")
    hits, rows = (
        totals.by(cell, len(thresholds) + 1, positive),
        totals.by(cell, len(thresholds) + 1),
    )
    precision = hits.cumsum(axis=1) / np.maximum(rows.cumsum(axis=1), 1e-12)
    return np.asarray((precision * hits).sum(axis=1) / hits.sum(axis=1))


def _area_under_roc(score: Array, positive: Array, totals: _Totals) -> Array:
    levels, cell = np.unique(score, return_inverse=True)
    width = len(levels) if len(totals.draws) == 1 else min(len(levels), _MOST_THRESHOLDS)
    hits, others = (
        totals.by(cell * width // len(levels), width, at) for at in (positive, ~positive)
    )
    beaten = (hits * (others.cumsum(axis=1) - others / 2)).sum(axis=1)
    return np.asarray(beaten / (hits.sum(axis=1) * others.sum(axis=1)))


def _mean_of_classes(values: Array) -> Array:
    return np.asarray(np.nansum(values, axis=1) / np.isfinite(values).sum(axis=1))


def _of_classes(name: str, y: Array, predicted: Array, totals: _Totals) -> Array:
    """Of two classes, AUC and F1 are those of the second; of more, means over the classes."""
    count, called = predicted.shape[1], predicted.argmax(axis=1)
    scored = slice(int(count == 2), None)
    if name == "map":
        return _mean_of_classes(_average_precisions(y, predicted, totals))
    if name == "auc":
        areas = [_area_under_roc(predicted[:, k], y == k, totals) for k in range(count)[scored]]
        return _mean_of_classes(np.column_stack(areas))
    if name == "f1":
        named = totals.by(y, count) + totals.by(called, count)
        return _mean_of_classes((2 * totals.by(y, count, y == called) / named)[:, scored])
    if name == "accuracy":
        return totals.mean(y == called)
    return totals.mean(-np.log(np.clip(predicted[np.arange(len(y)), y], 1e-15, 1)))


def _of_numbers(name: str, y: Array, predicted: Array, totals: _Totals) -> Array:
    error = predicted[:, 0] - y
    if name in ("mae", "bias"):
        return totals.mean(np.abs(error) if name == "mae" else error)
    rmse, rows = np.sqrt(totals.mean(error**2)), totals.draws @ np.bincount(totals.unit)
    if name == "rmse":
        return np.asarray(rmse)
    return np.asarray(rmse * np.sqrt(rows / (rows - 1)) / np.abs(totals.mean(predicted[:, 0])))


def measure(
    name: str, y: Array, predicted: Array, unit: Array, draws: Array, weight: Array | None = None
) -> Array:
    """A metric on each resample; NaN where it is undefined."""
    totals = _Totals(unit, draws, np.ones(len(y)) if weight is None else weight)
    with np.errstate(all="ignore"):
        return (_of_numbers if name in _OF_NUMBERS else _of_classes)(name, y, predicted, totals)


def _all_rows(y: Array) -> tuple[Array, Array]:
    return np.zeros(len(y), int), np.ones((1, 1))


def resamples(units: Array) -> tuple[Array, Array]:
    """Each row's unit, and how often each resample draws each unit."""
    names, unit = np.unique(units, return_inverse=True)
    bundle, draws = _draws(len(names))
    return bundle[unit], draws


@lru_cache(4)
def _draws(units: int) -> tuple[Array, Array]:
    random, count = np.random.default_rng(0), min(units, MOST_UNITS)
    bundle = random.permutation(units) % count
    return bundle, random.multinomial(count, np.full(count, 1 / count), RESAMPLES) * 1.0


def headline_score(y: Array, predicted: Array, metric: str, weight: Array | None = None) -> float:
    """A metric on all rows."""
    return float(measure(metric, y, predicted, *_all_rows(y), weight)[0])


def loss(y: Array, predicted: Array, metric: str, weight: Array | None = None) -> float:
    """The same, such that lower is better and undefined is worst."""
    value = headline_score(y, predicted, metric, weight)
    return np.inf if np.isnan(value) else -value if metric in HIGHER_IS_BETTER else value


def _estimate(value: float, resampled: Array, unit: Array) -> dict[str, Any]:
    tails, known = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], np.isfinite(resampled)
    usable = unit.any() and known.mean() > CONFIDENCE
    return {
        "value": float(value) if np.isfinite(value) else None,
        "interval": np.quantile(resampled[known], tails).tolist() if usable else None,
    }


def score(
    y: Array,
    predicted: Array,
    classes: list[str],
    units: Array,
    metric: str | None = None,
    weight: Array | None = None,
) -> dict[str, Any]:
    """The usual metrics and this one, each as `{value, interval}`, and each class's precision."""
    (unit, draws), usual = resamples(units), ("map", "log_loss") if classes else _OF_NUMBERS
    totals = _Totals(unit, draws, np.ones(len(y)) if weight is None else weight)
    with np.errstate(invalid="ignore"):
        precisions = _average_precisions(y, predicted, totals.of_all_rows()) if classes else None
    scores: dict[str, Any] = {}
    for name in dict.fromkeys((*usual, metric or usual[0])):
        if name == "map" and precisions is not None:
            value = _mean_of_classes(precisions)[0]
            with np.errstate(invalid="ignore"):
                spread = _mean_of_classes(_average_precisions(y, predicted, totals, shift=False))
            # A resample that repeats or drops a rare class scores too high: only its spread counts.
            resampled = (spread - np.median(spread) + value).clip(0, 1)
        else:
            value = headline_score(y, predicted, name, weight)
            resampled = measure(name, y, predicted, unit, draws, weight)
        scores[name] = _estimate(value, resampled, unit)
    if precisions is not None:
        scores["average_precision"] = {
            name: None if np.isnan(value) else float(value)
            for name, value in zip(classes, precisions[0], strict=True)
        }
    return scores


def paired_difference(
    y: Array,
    predicted: Array,
    reference: Array,
    metric: str,
    units: Array,
    weight: Array | None = None,
) -> dict[str, Any]:
    """The metric of `predicted` less that of `reference`, on the same resamples."""
    (unit, draws), both = resamples(units), (predicted, reference)
    ours, theirs = (measure(metric, y, each, unit, draws, weight) for each in both)
    first, second = (headline_score(y, each, metric, weight) for each in both)
    return _estimate(first - second, ours - theirs, unit)
