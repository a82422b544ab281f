"""Combining the predictions of several models, given as (models, rows, outputs)."""

from collections.abc import Callable
from functools import cache
from itertools import combinations_with_replacement, permutations

import numpy as np

from skyfold.learn.arrays import Array, State
from skyfold.learn.calibration import normalised
from skyfold.learn.metrics import loss as metric_loss

GRID_STEPS = 20
_LEVELS = np.linspace(0, 1, 501)

Steps = tuple[int, ...]


def fit_blend(
    method: str, predicted: Array, y: Array, metric: str, weight: Array | None = None
) -> State:
    """Its weights, which only `grid` fits, and for `rank` the scores to rank among."""
    blend: State = {"method": method, "weights": [1 / len(predicted)] * len(predicted)}
    if method == "grid":
        best = _search_grid(_loss(predicted, y, metric, weight), len(predicted))
        blend["weights"] = [steps / GRID_STEPS for steps in best]
    if method == "rank":
        # Ranks are taken among these stored scores, not within a batch, so one row is enough.
        blend["reference"] = np.quantile(predicted, _LEVELS, axis=1).transpose(1, 2, 0).tolist()
    return blend


def apply_blend(blend: State, predicted: Array, classify: bool) -> Array:
    """One prediction for each row, from those of all models."""
    if blend["method"] == "rank":
        blended = _rank_average(np.array(blend["reference"]), predicted)
    elif blend["method"] == "geometric":
        blended = np.exp(np.tensordot(blend["weights"], np.log(predicted.clip(1e-4)), 1))
    else:
        blended = np.tensordot(blend["weights"], predicted, 1)
    return normalised(blended) if classify else blended


def _loss(
    predicted: Array, y: Array, metric: str, weight: Array | None
) -> Callable[[Steps], float]:
    @cache
    def of_blend(steps: Steps) -> float:
        return metric_loss(
            y, np.tensordot(np.array(steps) / GRID_STEPS, predicted, 1), metric, weight
        )

    if metric != "rmse":
        return of_blend
    # A blend's squared error follows from the products of its models' errors.
    errors = predicted[:, :, 0] - y
    products = (errors if weight is None else errors * weight) @ errors.T
    return lambda steps: float(np.array(steps) @ products @ steps)


def _search_grid(loss: Callable[[Steps], float], n_models: int) -> Steps:
    """The whole grid for up to three models; for more, a descent from equal weights."""

    def tally(picks: Steps | Array) -> Steps:
        return tuple(np.bincount(picks, minlength=n_models).tolist())

    best = tally(np.arange(GRID_STEPS) % n_models)
    if n_models <= 3:
        grid = map(tally, combinations_with_replacement(range(n_models), GRID_STEPS))
        return min([best, *grid], key=loss)
    unit = np.eye(n_models, dtype=int)
    while True:
        moves = [best + unit[i] - unit[j] for i, j in permutations(range(n_models), 2) if best[j]]
        found = min([best, *(tuple(move.tolist()) for move in moves)], key=loss)
        if found == best:
            return best
        best = found


def _rank_average(reference: Array, predicted: Array) -> Array:
    """The mean rank, mapped back onto the models' mean scale so that it reads as they do."""
    columns = []
    for quantiles, scores in zip(
        reference.swapaxes(0, 1), predicted.transpose(2, 0, 1), strict=True
    ):
        # Interpolating from both ends gives tied scores their middle rank.
        ranks = [
            np.interp(score, knots, _LEVELS) + 1 - np.interp(-score, -knots[::-1], _LEVELS)
            for score, knots in zip(scores, quantiles, strict=True)
        ]
        columns.append(np.interp(np.mean(ranks, axis=0) / 2, _LEVELS, quantiles.mean(axis=0)))
    return np.column_stack(columns)
