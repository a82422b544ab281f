"""The estimators inside scikit-learn."""

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

from skyfold.learn import Classifier, Regressor

BOOSTING = {"trees": 8, "rate": 0.5, "column_share": 1}
QUICK = {
    "constant": {},
    "ridge": {},
    "kernel": {"landmarks": 100},
    "extra_trees": {"trees": 3},
    "lightgbm": BOOSTING,
    "xgboost": BOOSTING,
    "catboost": BOOSTING,
}


@pytest.mark.parametrize("estimator", [Classifier, Regressor])
@pytest.mark.parametrize("kind", QUICK)
def test_scikit_learns_checks_pass(estimator, kind):
    check_estimator(estimator(kind, QUICK[kind]), on_skip=None)


@pytest.mark.parametrize("key", ["trees", "settings__trees"])
def test_settings_can_be_searched(key):
    given = {"rate": 0.2}
    search = GridSearchCV(
        Classifier("lightgbm", given), {key: np.array([1, 20])}, scoring="neg_log_loss", cv=2
    ).fit(*load_iris(return_X_y=True))
    assert search.best_estimator_.settings == {"rate": 0.2, "trees": 20}
    assert search.best_estimator_.get_params()["settings__trees"] == 20
    assert given == {"rate": 0.2}


def test_a_setting_without_effect_is_named():
    with pytest.warns(UserWarning, match="does not use: min_leaf"):
        Classifier("catboost", {"trees": 1, "min_leaf": 30}).fit(*load_iris(return_X_y=True))
    with pytest.raises(ValueError, match="did you mean 'trees'"):
        Classifier().set_params(tres=1).fit(*load_iris(return_X_y=True))


def test_xgboost_counts_min_leaf_in_rows():
    x, y = load_iris(return_X_y=True)
    assert Classifier("xgboost", {"min_leaf": 30}).fit(x, y).score(x, y) > 0.9
    assert len(set(Classifier("xgboost", {"min_leaf": 100}).fit(x, y).predict(x))) == 1
