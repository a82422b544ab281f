"""Another tool's predictions, which are looked up by id."""

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.learn.arrays import Array
from skyfold.learn.models.base import Learner


class Given(Learner):
    """It keeps the `ids` and `values` of the test rows."""

    reads_ids = True

    def fit(self, x: Array, y: Array, weight: Array, seed: int) -> None:
        """Refuse, as the predictions come from files."""
        raise InputError("a given model is read from its files, and cannot be fitted")

    def predict(self, x: Array) -> Array:
        """The predictions for these ids."""
        at = pd.Index(self.arrays["ids"]).get_indexer(x)
        if (at < 0).any():
            cause = (
                f"the given model ({self.spec.oof}) has no prediction for the id '{x[at < 0][0]}'"
            )
            raise InputError(f"{cause}; add the rows to the task's test set and to its 'test' file")
        return np.asarray(self.arrays["values"][at])
