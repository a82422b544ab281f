"""Choosing among candidates, so that the score includes the cost of choosing."""

from dataclasses import dataclass

import numpy as np

from skyfold.learn.arrays import Array
from skyfold.learn.metrics import headline_score, loss
from skyfold.learn.stacking import HeldOut


@dataclass(frozen=True)
class Choice:
    """Which candidate predicts each row, and which is best on all rows."""

    by_row: Array
    best: int
    nested: float
    """The score when each fold takes the best of the other folds."""
    naive: float
    """The score of the best candidate, on the rows that chose it."""


def choose(candidates: HeldOut, scored: Array) -> Choice:
    """The candidates take the place of the models. A tie goes to the first."""
    y, predicted, metric = candidates.y, candidates.predicted, candidates.metric
    weight = np.ones(len(y)) if candidates.weight is None else candidates.weight
    *by_fold, best = (
        int(np.argmin([loss(y[side], each[side], metric, weight[side]) for each in predicted]))
        for side in candidates.training_sides()
    )
    by_row = np.array(by_fold)[candidates.folds]
    nested, naive = (
        headline_score(y[scored], each[scored], metric, weight[scored])
        for each in (predicted[by_row, np.arange(len(y))], predicted[best])
    )
    return Choice(by_row, best, nested, naive)
