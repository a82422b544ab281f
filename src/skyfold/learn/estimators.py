"""Skyfold's models with the scikit-learn interface, for notebooks and pipelines."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from skyfold.learn.arrays import Array
from skyfold.learn.spec import FOR_CLASSES, FOR_NUMBERS, ModelSpec
from skyfold.learn.training import TrainingData, train

_NESTED = "settings__"
_FOR_TASKS = ("features", "search", "most_rows", "lone_share", "augment", "pseudo_label")


class _Estimator(BaseEstimator):  # type: ignore[misc]
    def __init__(self, kind: str = "lightgbm", settings: dict[str, Any] | None = None) -> None:
        """`settings` are those of a model in a recipe, such as `{"trees": 100}`."""
        self.kind = kind
        self.settings = settings

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With `deep`, also each given setting, as in `settings__trees`."""
        given = self.settings if deep and isinstance(self.settings, dict) else {}
        return {**super().get_params(deep), **{_NESTED + key: given[key] for key in given}}

    def set_params(self, **params: Any) -> Self:
        """Set `kind`, `settings`, or one setting, as `trees` or `settings__trees`."""
        super().set_params(**{k: params.pop(k) for k in ("kind", "settings") if k in params})
        if params:
            single = {key.removeprefix(_NESTED): value for key, value in params.items()}
            self.settings = {**(self.settings or {}), **single}
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _table(self, x: Any, reset: bool) -> pd.DataFrame:
        # A data frame keeps its text and categories, which the encoder reads.
        frame = isinstance(x, pd.DataFrame)
        checked = validate_data(
            self, x, reset=reset, skip_check_array=frame, dtype=float, ensure_all_finite=False
        )
        if not len(checked):
            raise ValueError("X has no rows")
        names = getattr(self, "feature_names_in_", range(self.n_features_in_))
        return pd.DataFrame(checked).set_axis(names, axis=1)

    def _fit(self, x: Any, y: Array, classes: list[str]) -> Self:
        table, settings = self._table(x, reset=True), self.settings or {}
        check_consistent_length(table, y)
        spec = ModelSpec(kind=self.kind, **settings)
        usable = {*spec.keys_for({"kind": self.kind}), "scale"}
        usable -= {*_FOR_TASKS, *(FOR_NUMBERS if classes else FOR_CLASSES)}
        # Not an error, so that one grid can span several kinds.
        if idle := ", ".join(sorted(settings.keys() - usable)):
            warnings.warn(f"this {self.kind} estimator does not use: {idle}", stacklevel=3)
        data = TrainingData(table, y, classes)
        self.members_ = [train(spec, data, seed) for seed in spec.seeds]
        return self

    def _predict(self, x: Any) -> Array:
        check_is_fitted(self)
        table = self._table(x, reset=False)
        return np.asarray(np.mean([member.predict(table) for member in self.members_], axis=0))


def _target(y: Any, dtype: type | None) -> Array:
    column = column_or_1d(y, warn=True)
    return np.asarray(check_array(column, ensure_2d=False, dtype=dtype, input_name="y"))


class Regressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """A kind of model that predicts a number."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = self.kind == "constant"
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Fit once for each seed."""
        return self._fit(X, _target(y, float), [])

    def predict(self, X: Any) -> Array:
        """The mean over the seeds."""
        return self._predict(X)[:, 0]


class Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """A kind of model that predicts classes."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = self.kind == "constant"
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Fit once for each seed."""
        y = _target(y, None)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        return self._fit(X, labels, [str(name) for name in self.classes_])

    def predict_proba(self, X: Any) -> Array:
        """A column for each of `classes_`, averaged over the seeds."""
        return self._predict(X)

    def predict(self, X: Any) -> Array:
        """The most likely class."""
        best = self._predict(X).argmax(axis=1)
        return np.asarray(self.classes_[best])
