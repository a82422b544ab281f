"""Scores, with intervals from resampling whole held-out units.

Every metric takes weights of shape (resamples, rows), so one formula serves a score and its
interval. Labels are class numbers if `classify`, else the numbers themselves.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from skyfold.learn.arrays import Array

CONFIDENCE = 0.95
_CELLS_PER_BATCH = 2_000_000


def headline_metric(classify: bool) -> str:
    return "map" if classify else "rmse"


def average_precisions(y: Array, predicted: Array, weights: Array) -> Array:
    """(resamples, classes); NaN where a class has no row. Tied scores count as one step."""
    result = np.full((len(weights), predicted.shape[1]), np.nan)
    for label in np.unique(y):
        score = predicted[:, label]
        levels, level = np.unique(score[y == label], return_inverse=True)
        # Only the scores of positive rows are thresholds, so the rest are summed between them.
        step = len(levels) - np.searchsorted(levels, score, side="right")
        hits = _sum_by(len(levels) - 1 - level, weights[:, y == label], len(levels))
        called = _sum_by(step, weights, len(levels) + 1)[:, :-1].cumsum(axis=1)
        precision = hits.cumsum(axis=1) / np.maximum(called, 1e-12)
        with np.errstate(invalid="ignore"):
            result[:, label] = (precision * hits).sum(axis=1) / hits.sum(axis=1)
    return result


def _sum_by(bins: Array, weights: Array, size: int) -> Array:
    return np.array([np.bincount(bins, row, size) for row in weights])


def measure(y: Array, predicted: Array, classify: bool, weights: Array) -> dict[str, Array]:
    total = weights.sum(axis=1)
    if classify:
        chance = np.clip(predicted[np.arange(len(y)), y], 1e-15, 1)
        return {
            "map": np.nanmean(average_precisions(y, predicted, weights), axis=1),
            "log_loss": -(weights @ np.log(chance)) / total,
        }
    error = predicted[:, 0] - y
    squares = weights @ error**2
    with np.errstate(all="ignore"):
        relative = np.sqrt(squares / (total - 1)) / np.abs(weights @ predicted[:, 0] / total)
    return {
        "rmse": np.sqrt(squares / total),
        "mae": weights @ np.abs(error) / total,
        "bias": weights @ error / total,
        "relative_rmse": relative,
    }


def headline_score(y: Array, predicted: Array, classify: bool) -> float:
    return float(
        measure(y, predicted, classify, np.ones((1, len(y))))[headline_metric(classify)][0]
    )


def resampled_weights(units: Array) -> Iterator[Array]:
    """Batches of row weights, each row of which draws the units with replacement."""
    names, unit = np.unique(units, return_inverse=True)
    resamples = int(np.clip(10_000_000 // len(unit), 100, 1000))
    batch = max(1, _CELLS_PER_BATCH // len(unit))
    random = np.random.default_rng(0)
    for start in range(0, resamples, batch):
        size = min(batch, resamples - start)
        draws = random.multinomial(len(names), np.full(len(names), 1 / len(names)), size)
        yield draws.astype(float)[:, unit]


def _resampled(y: Array, predicted: Array, classify: bool, units: Array) -> dict[str, Array]:
    batches = [measure(y, predicted, classify, weights) for weights in resampled_weights(units)]
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def _estimate(value: float, resampled: Array, units: Array) -> dict[str, Any]:
    tails = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
    usable = len(np.unique(units)) > 1 and np.isfinite(resampled).all()
    return {
        "value": float(value) if np.isfinite(value) else None,
        "interval": np.quantile(resampled, tails).tolist() if usable else None,
    }


def score(y: Array, predicted: Array, classes: list[str], units: Array) -> dict[str, Any]:
    """Each metric as `{value, interval}`, and for classes the average precision of each."""
    ones = np.ones((1, len(y)))
    resampled = _resampled(y, predicted, bool(classes), units)
    scores: dict[str, Any] = {
        name: _estimate(value[0], resampled[name], units)
        for name, value in measure(y, predicted, bool(classes), ones).items()
    }
    if classes:
        precisions = average_precisions(y, predicted, ones)[0]
        scores["average_precision"] = {
            name: None if np.isnan(value) else float(value)
            for name, value in zip(classes, precisions, strict=True)
        }
    return scores


def paired_difference(
    y: Array, predicted: Array, reference: Array, classify: bool, units: Array
) -> dict[str, Any]:
    """The headline metric of `predicted` less that of `reference`, on the same resamples."""
    name = headline_metric(classify)
    ours, theirs = (_resampled(y, each, classify, units)[name] for each in (predicted, reference))
    value = headline_score(y, predicted, classify) - headline_score(y, reference, classify)
    return _estimate(value, ours - theirs, units)
