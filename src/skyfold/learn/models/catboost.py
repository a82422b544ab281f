"""CatBoost."""

from pathlib import Path

import numpy as np
from catboost import CatBoost as Booster
from catboost import Pool

from skyfold.learn.arrays import Array
from skyfold.learn.models.base import Learner

_LEAST_SAMPLE = 10
"""CatBoost stops with an error if a tree draws too few rows."""


class CatBoost(Learner):
    """Boosted symmetric trees."""

    explains_itself = True

    def fit(self, x: Array, y: Array, weight: Array, seed: int) -> None:
        """Boost on one thread."""
        spec = self.spec
        parameters = {
            "loss_function": "MultiClass" if self.n_classes else "RMSE",
            "iterations": spec.trees,
            "learning_rate": spec.rate,
            "depth": spec.depth or 4,
            "border_count": spec.bins,
            "bootstrap_type": "Bernoulli",
            "subsample": max(spec.row_share, _LEAST_SAMPLE / len(x)) if len(x) >= 20 else 1,
            "rsm": spec.column_share,
            "l2_leaf_reg": spec.penalty or 3,
            "random_seed": seed,
            "thread_count": 1,
            "allow_writing_files": False,
            "verbose": False,
        }
        self.booster = Booster(parameters).fit(x, y, sample_weight=weight)

    def predict(self, x: Array) -> Array:
        """Probabilities, or one column of numbers."""
        output = "Probability" if self.n_classes else "RawFormulaVal"
        return np.asarray(self.booster.predict(x, output, thread_count=1)).reshape(len(x), -1)

    def contributions(self, x: Array) -> Array:
        """The library's SHAP values."""
        rows = Pool(x, thread_count=1)
        return np.asarray(self.booster.get_feature_importance(rows, "ShapValues", thread_count=1))

    def save(self, folder: Path) -> None:
        """Write the library's own format."""
        self.booster.save_model(str(folder / "catboost.cbm"))

    def load(self, folder: Path) -> None:
        """Read what `save` wrote."""
        self.booster = Booster().load_model(str(folder / "catboost.cbm"))
