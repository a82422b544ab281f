"""How much each feature adds to one model's output, row by row."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array
from skyfold.learn.encoding import scale
from skyfold.learn.member import Member


def contributions(member: Member, table: pd.DataFrame) -> tuple[list[str], Array] | None:
    """The table's columns in use, and values as (rows, task outputs, columns + 1).

    The last value is the base. For a number, the values add up to the prediction on the scale of
    the model's `transform`. For a class, they add up to its log probability less the mean over
    the classes that the model has seen; a class that it has not seen gets zeros. A kind of model
    with no exact method gives None.
    """
    if member.spec.kind not in _METHODS:
        return None
    x = member.matrix(table)
    values = _METHODS[member.spec.kind](member.learner, member.learner_input(x))
    values = np.asarray(values, float).reshape(len(x), -1, x.shape[1] + 1)
    if member.trend:
        values = values + _linear(member.trend, scale(x, member.scaling))
    values = values * member.unit
    values[:, :, -1] += member.origin
    if member.n_classes:
        # Softmax ignores what is added to every class, and each library adds something else.
        placed = np.zeros((len(x), member.n_classes + 1, values.shape[2]))
        placed[:, member.outputs] = values - values.mean(axis=1, keepdims=True)
        values = placed[:, :-1]
    # The indicators of a category are neighbours, so each column is one run.
    sources = member.encoder.sources
    names = list(dict.fromkeys(sources))
    return names, np.add.reduceat(values, [*map(sources.index, names), len(sources)], axis=2)


def _linear(learner: Any, x: Array) -> Array:
    """Against the scaled row of zeros: the training mean, or the median under quantile scaling."""
    weights = np.vstack([learner.arrays["slopes"], learner.arrays["offsets"]])
    return np.asarray(np.c_[x, np.ones(len(x))][:, None] * weights.T)


def _lightgbm(learner: Any, x: Array) -> Array:
    values = np.asarray(learner.booster.predict(x, pred_contrib=True, num_threads=1))
    return np.hstack([np.zeros_like(values), values]) if learner.n_classes == 2 else values


def _xgboost(learner: Any, x: Array) -> Array:
    from xgboost import DMatrix

    return np.asarray(learner.booster.predict(DMatrix(x, nthread=1), pred_contribs=True))


def _catboost(learner: Any, x: Array) -> Array:
    from catboost import Pool

    rows = Pool(x, thread_count=1)
    return np.asarray(learner.booster.get_feature_importance(rows, "ShapValues", thread_count=1))


_METHODS: dict[str, Callable[[Any, Array], Array]] = {
    "ridge": _linear,
    "lightgbm": _lightgbm,
    "xgboost": _xgboost,
    "catboost": _catboost,
}
