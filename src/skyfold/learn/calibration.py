"""Turning class scores into probabilities that can be taken at face value."""

import numpy as np

from skyfold.learn.arrays import Array, State
from skyfold.learn.models.base import softmax

ISOTONIC_FROM = 100
"""Positives that a class needs for isotonic regression; rarer classes get Platt scaling."""

_FLOOR = 1e-6


def fit_calibrator(method: str, predicted: Array, y: Array) -> State:
    if method == "per_class":
        curves = [_fit_curve(score, y == label) for label, score in enumerate(predicted.T)]
        return {"method": method, "curves": curves}
    if method == "temperature":
        return {"method": method, **_fit_temperature(predicted, y)}
    return {"method": "none"}


def calibrate(calibrator: State, predicted: Array) -> Array:
    if calibrator["method"] == "per_class":
        curves = zip(calibrator["curves"], predicted.T, strict=True)
        return normalised(np.column_stack([_follow_curve(*pair) for pair in curves]))
    if calibrator["method"] == "temperature":
        return softmax(calibrator["slope"] * _log(predicted) + calibrator["offsets"])
    return predicted


def normalised(scores: Array) -> Array:
    """Rows that sum to one, in which no class is impossible."""
    floored = np.maximum(scores, _FLOOR)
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
    from scipy.optimize import minimize

    logs, truth = _log(predicted), np.eye(predicted.shape[1])[y]

    def loss(parameters: Array) -> tuple[float, Array]:
        slope, offsets = parameters[0], parameters[1:]
        fitted = softmax(slope * logs + offsets)
        value = -np.log((fitted * truth).sum(axis=1)).sum() + ((parameters - start) ** 2).sum() / 2
        gradient = np.r_[((fitted - truth) * logs).sum(), (fitted - truth).sum(axis=0)]
        return value, gradient + parameters - start

    start = np.r_[1.0, np.zeros(predicted.shape[1])]
    bounds = [(0.05, 10.0)] + [(-20.0, 20.0)] * predicted.shape[1]
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return {"slope": float(found[0]), "offsets": found[1:].tolist()}
