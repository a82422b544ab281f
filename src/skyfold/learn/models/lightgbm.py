"""LightGBM."""

from pathlib import Path

import lightgbm
import numpy as np

from skyfold.learn.arrays import Array
from skyfold.learn.models.base import Learner


class LightGBM(Learner):
    """Boosted trees, grown leaf by leaf."""

    explains_itself = True

    def fit(self, x: Array, y: Array, weight: Array, seed: int) -> None:
        """Boost on one thread."""
        spec = self.spec
        parameters = {
            "objective": {0: "regression", 2: "binary"}.get(self.n_classes, "multiclass"),
            "num_class": self.n_classes if self.n_classes > 2 else 1,
            "learning_rate": spec.rate,
            "num_leaves": spec.leaves,
            "max_depth": spec.depth or -1,
            "min_data_in_leaf": spec.min_leaf or 20,
            "max_bin": spec.bins,
            "bagging_fraction": spec.row_share if len(x) * spec.row_share >= 2 else 1,
            "bagging_freq": 1,
            "feature_fraction": spec.column_share,
            "lambda_l2": spec.penalty or 0,
            "seed": seed,
            "num_threads": 1,
            "deterministic": True,
            "force_col_wise": True,
            "verbose": -1,
        }
        self.booster = lightgbm.train(parameters, lightgbm.Dataset(x, y, weight=weight), spec.trees)

    def predict(self, x: Array) -> Array:
        """Probabilities, or one column of numbers."""
        out = np.asarray(self.booster.predict(x, num_threads=1)).reshape(len(x), -1)
        return np.hstack([1 - out, out]) if self.n_classes == 2 else out

    def contributions(self, x: Array) -> Array:
        """The library's SHAP values."""
        values = np.asarray(self.booster.predict(x, pred_contrib=True, num_threads=1))
        return np.hstack([np.zeros_like(values), values]) if self.n_classes == 2 else values

    def save(self, folder: Path) -> None:
        """Write the library's own format."""
        (folder / "lightgbm.txt").write_text(self.booster.model_to_string())

    def load(self, folder: Path) -> None:
        """Read what `save` wrote."""
        self.booster = lightgbm.Booster(model_str=(folder / "lightgbm.txt").read_text())
