"""XGBoost."""

from pathlib import Path

import numpy as np
import xgboost

from skyfold.learn.arrays import Array
from skyfold.learn.models.base import Learner


class XGBoost(Learner):
    """Boosted trees, grown level by level."""

    explains_itself = True

    def fit(self, x: Array, y: Array, weight: Array, seed: int) -> None:
        """Boost on one thread."""
        spec = self.spec
        # XGBoost bounds a leaf's sum of Hessians. A row's is 1 for a number, and starts at
        # 2p(1 - p) for a class with the share p; the rarest class must still be able to split.
        rarest = np.bincount(y, weight).min() / weight.sum() if self.n_classes else 0
        hessian = 2 * rarest * (1 - rarest) if self.n_classes else 1
        parameters = {
            "objective": "multi:softprob" if self.n_classes else "reg:squarederror",
            "num_class": self.n_classes,
            "eta": spec.rate,
            "max_depth": spec.depth or 4,
            "min_child_weight": spec.min_leaf * hessian if spec.min_leaf else 1,
            "max_bin": spec.bins,
            "subsample": spec.row_share,
            "colsample_bytree": spec.column_share,
            "lambda": spec.penalty or 1,
            "seed": seed,
            "nthread": 1,
        }
        rows = xgboost.DMatrix(x, y, weight=weight, nthread=1)
        self.booster = xgboost.train(parameters, rows, spec.trees)

    def predict(self, x: Array) -> Array:
        """Probabilities, or one column of numbers."""
        return np.asarray(self.booster.inplace_predict(x), dtype=float).reshape(len(x), -1)

    def contributions(self, x: Array) -> Array:
        """The library's SHAP values."""
        return np.asarray(self.booster.predict(xgboost.DMatrix(x, nthread=1), pred_contribs=True))

    def save(self, folder: Path) -> None:
        """Write the library's own format."""
        (folder / "xgboost.ubj").write_bytes(self.booster.save_raw("ubj"))

    def load(self, folder: Path) -> None:
        """Read what `save` wrote."""
        saved = bytearray((folder / "xgboost.ubj").read_bytes())
        self.booster = xgboost.Booster({"nthread": 1}, model_file=saved)
