"""Turning class scores into probabilities that can be taken at face value."""

import numpy as np

from skyfold.learn.arrays import Array, State
from skyfold.learn.models.base import softmax

ISOTONIC_FROM = 100
"""Positives that a class needs for isotonic regression; rarer classes get Platt scaling."""

_FLOOR = 1e-6
_USUAL_ROWS, _ROUNDS = 200, 10


def fit_calibrator(method: str, predicted: Array, y: Array, folds: Array) -> State:
    """A calibrator of this method, from held-out predictions."""
    if method == "per_class":
        curves = [_fit_curve(score, y == label) for label, score in enumerate(predicted.T)]
        return {"method": method, "curves": curves}
    if method == "temperature":
        return {"method": method, **_fit_temperature(predicted, y)}
    if method == "prior":
        return {"method": method, **_fit_prior(predicted, y, folds)}
    return {"method": "none"}


def calibrate(calibrator: State, predicted: Array) -> Array:
    """The probabilities after a calibrator."""
    if calibrator["method"] == "per_class":
        curves = zip(calibrator["curves"], predicted.T, strict=True)
        return normalised(np.column_stack([_follow_curve(*pair) for pair in curves]))
    if calibrator["method"] in ("temperature", "prior"):
        return softmax(calibrator["slope"] * _log(predicted) + calibrator["offsets"])
    return predicted


def adapt_to_days(probabilities: Array, usual: Array, days: Array) -> Array:
    """Shift each day's probabilities towards the class mix that they themselves suggest.

    This is the EM algorithm for a change of priors, which needs no labels. The `usual` mix counts
    as `_USUAL_ROWS` rows, so a day with few rows stays as it is.
    """
    day = np.unique(days, return_inverse=True)[1]
    adapted = probabilities
    for _ in range(_ROUNDS):
        found = np.column_stack([np.bincount(day, column) for column in adapted.T])
        adapted = probabilities * (found / usual + _USUAL_ROWS)[day]
        adapted /= adapted.sum(axis=1, keepdims=True)
    return adapted


def normalised(scores: Array) -> Array:
    """Rows that sum to one, in which no class is impossible."""
    floored = np.maximum(scores, _FLOOR, order="F")
    return np.asarray(floored / floored.sum(axis=1, keepdims=True))


def _log(probability: Array) -> Array:
    return np.asarray(np.log(np.maximum(probability, _FLOOR)))


def _fit_curve(score: Array, positive: Array) -> State:
    from scipy.optimize import isotonic_regression, minimize

    if positive.sum() >= ISOTONIC_FROM:
        levels, level, counts = np.unique(score, return_inverse=True, return_counts=True)
        fit = isotonic_regression(np.bincount(level, positive) / counts, weights=counts)
        ends = np.union1d(fit.blocks[:-1], fit.blocks[1:] - 1)
        return {"scores": levels[ends].tolist(), "values": fit.x[ends].tolist()}
    if not positive.any():
        return {"slope": 1.0, "offset": 0.0}

    # Platt's softened targets keep the slope finite when the classes separate.
    target = np.where(positive, 1 - 1 / (positive.sum() + 2), 1 / ((~positive).sum() + 2))
    design = np.column_stack([_log(score) - _log(1 - score), np.ones(len(score))])

    def loss(parameters: Array) -> tuple[float, Array]:
        logit = design @ parameters
        softplus = np.logaddexp(0, logit)
        return (softplus - target * logit).sum(), (np.exp(logit - softplus) - target) @ design

    # Held-out scores fall where a class is frequent, because training then lacks it. A slope
    # below zero would read the held-out labels from that.
    slope, offset = minimize(loss, [1, 0], jac=True, bounds=[(0, None), (None, None)]).x
    return {"slope": float(slope), "offset": float(offset)}


def _follow_curve(curve: State, score: Array) -> Array:
    if "scores" in curve:
        return np.asarray(np.interp(score, curve["scores"], curve["values"]))
    logit = curve["slope"] * (_log(score) - _log(1 - score)) + curve["offset"]
    return np.asarray(np.exp(-np.logaddexp(0, -logit)))


def _fit_temperature(predicted: Array, y: Array) -> State:
    """One slope on the log probabilities, and a lightly penalised offset per class."""
    return _fit_softmax(predicted, y, np.eye(predicted.shape[1]), 0, (-20, 20))


def _fit_prior(predicted: Array, y: Array, folds: Array) -> State:
    """One slope, and one weight on the classes' typical frequencies: for balanced models.

    Typical is the geometric mean over folds, which one day's passage of a class cannot dominate.
    """
    classes = predicted.shape[1]
    counts = np.bincount(folds * classes + y, None, (folds.max() + 1) * classes).reshape(
        -1, classes
    )
    counts = counts[counts.any(axis=1)]
    return _fit_softmax(predicted, y, np.log(counts + 2).mean(axis=0)[None], 1, (0, 2))


def _fit_softmax(
    predicted: Array, y: Array, patterns: Array, usual: float, limits: tuple[float, float]
) -> State:
    """A slope, and offsets that are a sum of `patterns` with weights near `usual`."""
    from scipy.optimize import minimize

    logs, start = np.asfortranarray(_log(predicted)), np.r_[1.0, np.full(len(patterns), usual)]
    # Of the labels, only these sums matter: what each parameter adds to the true classes' scores.
    true_sums = np.r_[logs[np.arange(len(y)), y].sum(), patterns[:, y].sum(axis=1)]

    def loss(parameters: Array) -> tuple[float, Array]:
        scores, moved = parameters[0] * logs + parameters[1:] @ patterns, parameters - start
        highest = scores.max(axis=1, keepdims=True)
        odds = np.exp(scores - highest)
        totals = odds.sum(axis=1, keepdims=True)
        odds /= totals
        expected_sums = np.r_[np.einsum("ij,ij", odds, logs), patterns @ odds.sum(axis=0)]
        log_loss = (highest + np.log(totals)).sum() - parameters @ true_sums
        return log_loss + moved @ moved / 2, expected_sums - true_sums + moved

    found = minimize(loss, start, jac=True, bounds=[(0.05, 10), *[limits] * len(patterns)]).x
    return {"slope": float(found[0]), "offsets": (found[1:] @ patterns).tolist()}
