"""Skyfold's models with the scikit-learn interface, for notebooks and pipelines."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from skyfold.learn.arrays import Array
from skyfold.learn.spec import ModelSpec
from skyfold.learn.training import TrainingData, train


class _Estimator(BaseEstimator):  # type: ignore[misc]
    def __init__(self, kind: str = "lightgbm", settings: dict[str, Any] | None = None) -> None:
        """`settings` are those of a model in a recipe, such as `{"trees": 100}`."""
        self.kind = kind
        self.settings = settings

    def _fit(self, x: Any, y: Array, classes: list[str]) -> Self:
        spec = ModelSpec(kind=self.kind, **self.settings or {})
        table = pd.DataFrame(x)
        data = TrainingData(table, y, classes)
        self.members_ = [train(spec, data, seed) for seed in spec.seeds]
        return self

    def _predict(self, x: Any) -> Array:
        check_is_fitted(self)
        table = pd.DataFrame(x)
        return np.asarray(np.mean([member.predict(table) for member in self.members_], axis=0))


class Regressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    def fit(self, x: Any, y: Any) -> Self:
        return self._fit(x, np.asarray(y, float), [])

    def predict(self, x: Any) -> Array:
        return self._predict(x)[:, 0]


class Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    def fit(self, x: Any, y: Any) -> Self:
        self.classes_, labels = np.unique(np.asarray(y), return_inverse=True)
        return self._fit(x, labels, [str(name) for name in self.classes_])

    def predict_proba(self, x: Any) -> Array:
        return self._predict(x)

    def predict(self, x: Any) -> Array:
        best = self._predict(x).argmax(axis=1)
        return np.asarray(self.classes_[best])
