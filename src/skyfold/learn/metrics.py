"""Scores, with intervals from resampling whole held-out units.

Every metric is built from sums per unit and a matrix of draws (resamples, units), so one formula
serves a score and its interval. Labels are class numbers if `classify`, else the numbers.
"""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from skyfold.learn.arrays import Array

CONFIDENCE = 0.95
RESAMPLES = 1000
MOST_UNITS = 500
"""More units than this are resampled in random bundles, which leaves the spread as it is."""
_MOST_THRESHOLDS = 400
"""Of a class's precision curve in resamples, which are then shifted by what that loses."""


def headline_metric(classify: bool) -> str:
    return "map" if classify else "rmse"


def _average_precisions(y: Array, predicted: Array, unit: Array, draws: Array) -> Array:
    """(resamples, classes); NaN where a class has no row. Tied scores count as one step."""
    result = np.full((len(draws), predicted.shape[1]), np.nan)
    for label in np.unique(y):
        precision = partial(_average_precision, predicted[:, label], y == label)
        levels = np.unique(predicted[y == label, label])
        if len(draws) == 1 or len(levels) <= _MOST_THRESHOLDS:
            result[:, label] = precision(levels, unit, draws)
        else:
            few = levels[:: 1 + len(levels) // _MOST_THRESHOLDS]
            lost = precision(levels, *_all_rows(y)) - precision(few, *_all_rows(y))
            result[:, label] = precision(few, unit, draws) + lost
    return result


def _average_precision(
    score: Array, positive: Array, thresholds: Array, unit: Array, draws: Array
) -> Array:
    width = len(thresholds) + 1
    cell = unit * width + len(thresholds) - np.searchsorted(thresholds, score, side="right")
    hits, rows = (
        draws @ np.bincount(cells, None, draws.shape[1] * width).reshape(-1, width)
        for cells in (cell[positive], cell)
    )
    precision = hits.cumsum(axis=1) / np.maximum(rows.cumsum(axis=1), 1e-12)
    with np.errstate(invalid="ignore"):
        return np.asarray((precision * hits).sum(axis=1) / hits.sum(axis=1))


def measure(
    y: Array, predicted: Array, classify: bool, unit: Array, draws: Array
) -> dict[str, Array]:
    total = draws @ np.bincount(unit)

    def mean(values: Array) -> Array:
        return np.asarray(draws @ np.bincount(unit, values) / total)

    if classify:
        chance = np.clip(predicted[np.arange(len(y)), y], 1e-15, 1)
        precisions = _average_precisions(y, predicted, unit, draws)
        return {"map": np.nanmean(precisions, axis=1), "log_loss": mean(-np.log(chance))}
    error = predicted[:, 0] - y
    rmse = np.sqrt(mean(error**2))
    with np.errstate(all="ignore"):
        relative = rmse * np.sqrt(total / (total - 1)) / np.abs(mean(predicted[:, 0]))
    return {
        "rmse": rmse,
        "mae": mean(np.abs(error)),
        "bias": mean(error),
        "relative_rmse": relative,
    }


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


def headline_score(y: Array, predicted: Array, classify: bool) -> float:
    return float(measure(y, predicted, classify, *_all_rows(y))[headline_metric(classify)][0])


def _estimate(value: float, resampled: Array, unit: Array) -> dict[str, Any]:
    tails = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
    usable = unit.any() and np.isfinite(resampled).all()
    return {
        "value": float(value) if np.isfinite(value) else None,
        "interval": np.quantile(resampled, tails).tolist() if usable else None,
    }


def score(y: Array, predicted: Array, classes: list[str], units: Array) -> dict[str, Any]:
    """Each metric as `{value, interval}`, and for classes the average precision of each."""
    unit, draws = resamples(units)
    resampled = measure(y, predicted, bool(classes), unit, draws)
    scores: dict[str, Any] = {
        name: _estimate(value[0], resampled[name], unit)
        for name, value in measure(y, predicted, bool(classes), *_all_rows(y)).items()
    }
    if classes:
        # A resample that repeats or drops a rare class scores too high, so only its spread counts.
        value = scores["map"]["value"]
        centred = resampled["map"] - np.median(resampled["map"]) + value
        scores["map"] = _estimate(value, centred.clip(0, 1), unit)
        precisions = _average_precisions(y, predicted, *_all_rows(y))[0]
        scores["average_precision"] = {
            name: None if np.isnan(value) else float(value)
            for name, value in zip(classes, precisions, strict=True)
        }
    return scores


def paired_difference(
    y: Array, predicted: Array, reference: Array, classify: bool, units: Array
) -> dict[str, Any]:
    """The headline metric of `predicted` less that of `reference`, on the same resamples."""
    name, (unit, draws) = headline_metric(classify), resamples(units)
    ours, theirs = (
        measure(y, each, classify, unit, draws)[name] for each in (predicted, reference)
    )
    value = headline_score(y, predicted, classify) - headline_score(y, reference, classify)
    return _estimate(value, ours - theirs, unit)
