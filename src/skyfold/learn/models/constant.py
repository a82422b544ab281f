"""The reference that every model must beat."""

import numpy as np

from skyfold.learn.arrays import Array
from skyfold.learn.models.base import Learner


class Constant(Learner):
    """The class frequencies, or the mean, or a given `value`."""

    def fit(self, x: Array, y: Array, weight: Array, seed: int) -> None:
        """Keep one row of outputs."""
        if self.n_classes:
            value = np.bincount(y, weight) / weight.sum()
        elif self.spec.value is None:
            value = np.array([np.average(y, weights=weight)])
        else:
            value = np.array([self.spec.value])
        self.arrays = {"value": value}

    def predict(self, x: Array) -> Array:
        """That row, repeated."""
        return np.tile(self.arrays["value"], (len(x), 1))
