"""How much each feature adds to one model's output, row by row."""

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array
from skyfold.learn.encoding import scale
from skyfold.learn.member import Member

IMPORTANCE_ROWS = 100


def contributions(member: Member, table: pd.DataFrame) -> tuple[list[str], Array] | None:
    """The table's columns in use, and values as (rows, task outputs, columns + 1).

    The last value is the base. For a number, the values add up to the prediction on the scale of
    the model's `transform`. For a class, they add up to its log probability less the mean over
    the classes that the model has seen; a class that it has not seen gets zeros. A kind of model
    with no exact method gives None.
    """
    if not member.learner.explains_itself:
        return None
    x = member.matrix(table)
    values = member.learner.contributions(member.learner_input(x))
    values = np.asarray(values, float).reshape(len(x), -1, x.shape[1] + 1)
    if member.trend:
        values = values + member.trend.contributions(scale(x, member.scaling))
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


def importance(member: Member, table: pd.DataFrame) -> dict[str, float] | None:
    """Each feature's share of the contributions' size, on some random rows of the table."""
    rows = np.random.default_rng(0).permutation(len(table))[:IMPORTANCE_ROWS]
    if not (found := contributions(member, table.iloc[rows])):
        return None
    sizes = np.abs(found[1][..., :-1]).mean(axis=(0, 1))
    return dict(zip(found[0], (sizes / (sizes.sum() or 1)).tolist(), strict=True))
