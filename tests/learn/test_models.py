"""One contract for every kind of model."""

import numpy as np
import pandas as pd
import pytest
from projects import plant_table
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.model_selection import cross_val_score

from skyfold.learn import Classifier, Regressor
from skyfold.learn.kinds import KINDS
from skyfold.learn.member import Member
from skyfold.learn.models.forest import ExtraTrees
from skyfold.learn.spec import ModelSpec
from skyfold.learn.training import TrainingData, train

FEATURES = ["light", "water", "noise", "soil"]
QUICK = {"trees": 40, "rate": 0.2, "column_share": 1.0}
FITTED = [kind for kind in KINDS if kind != "given"]
LEARNERS = [kind for kind in FITTED if kind != "constant"]
pytestmark = pytest.mark.filterwarnings("ignore:this .* estimator does not use")


def plants(seed):
    table = plant_table(seed=seed)
    table.loc[::17, "water"] = np.nan
    table.loc[::19, "soil"] = None
    return table


@pytest.mark.parametrize("kind", LEARNERS)
def test_a_number_is_learned_despite_gaps(kind):
    old, new = plants(0), plants(1)
    model = Regressor(kind, QUICK).fit(old[FEATURES], old["height"])
    assert model.score(new[FEATURES], new["height"]) > 0.8


@pytest.mark.parametrize("kind", LEARNERS)
@pytest.mark.parametrize("labels", [["small", "tall"], ["small", "mid", "tall"]])
def test_classes_are_learned_despite_gaps(kind, labels):
    old, new = (table[table["size"].isin(labels)] for table in (plants(0), plants(1)))
    model = Classifier(kind, QUICK).fit(old[FEATURES], old["size"].astype(str))
    assert model.score(new[FEATURES], new["size"].astype(str)) > 0.75
    assert model.predict_proba(new[FEATURES]).sum(axis=1) == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize("kind", FITTED)
def test_a_class_that_training_lacks_gets_zero_and_survives_saving(kind, tmp_path):
    table = plants(0)
    y = np.where(table["height"] > 20, 3, 1)
    data = TrainingData(table[FEATURES], y, list("abcd"))
    member = train(ModelSpec(kind=kind, **QUICK), data, seed=0)
    predicted = member.predict(table)
    assert not predicted[:, [0, 2]].any()
    member.save(tmp_path)
    assert np.array_equal(Member.load(tmp_path).predict(table), predicted)
    assert np.array_equal(train(member.spec, data, seed=0).predict(table), predicted)


@pytest.mark.parametrize("kind", FITTED)
def test_one_class_one_row_or_no_information_is_no_crash(kind):
    table = plants(0)[FEATURES]
    assert Classifier(kind).fit(table, ["a"] * len(table)).predict_proba(table).min() == 1
    assert Regressor(kind).fit(table[:1], [3.0]).predict(table) == pytest.approx(3)
    assert np.isfinite(Regressor(kind, QUICK).fit(table[1:3], [3.0, 4.0]).predict(table)).all()
    blank = pd.DataFrame({"same": [1.0] * 4, "empty": np.nan})
    assert Regressor(kind).fit(blank, [1, 2, 3, 6]).predict(blank) == pytest.approx(3)


@pytest.mark.parametrize("kind", LEARNERS)
@pytest.mark.parametrize(("origin", "unit"), [(0, 1e-9), (1.7e9, 1)])
def test_a_tiny_or_far_off_number_is_learned_as_well(kind, origin, unit):
    old, new = plants(0), plants(1)
    model = Regressor(kind, QUICK).fit(old[FEATURES], origin + unit * old["height"])
    assert model.score(new[FEATURES], origin + unit * new["height"]) > 0.8


def test_the_stored_forest_predicts_as_scikit_learn_does():
    table = plant_table()
    x, y = table[FEATURES[:3]].astype("float32"), table["height"]
    ours = Regressor("extra_trees", {"trees": 10}).fit(x[:200], y[:200])
    scaled = ours.members_[0].learner_input(x.to_numpy())
    theirs = ExtraTreesRegressor(10, max_features=0.5, random_state=0).fit(scaled[:200], y[:200])
    assert ours.predict(x[200:]) == pytest.approx(theirs.predict(scaled[200:]))


def test_the_stored_forest_splits_neighbouring_floats_as_scikit_learn_does():
    random = np.random.default_rng(0)
    x = (1 + random.integers(300, size=(3000, 2)) * 2.0**-23).astype(np.float32)
    y = random.normal(size=len(x))
    ours = ExtraTrees(ModelSpec(kind="extra_trees", trees=20, column_share=1), 0)
    ours.fit(x, y, np.ones(len(y)), 0)
    theirs = ExtraTreesRegressor(20, random_state=0).fit(x, y)
    assert ours.predict(x[:, ::-1])[:, 0] == pytest.approx(theirs.predict(x[:, ::-1]))


def test_a_trend_lets_trees_extrapolate():
    x = np.linspace(0, 10, 200)[:, None]
    plain, trended = (Regressor("lightgbm", s).fit(x, 3 * x[:, 0]) for s in ({}, {"trend": 0.01}))
    assert plain.predict([[15]])[0] < 31
    assert trended.predict([[15]])[0] == pytest.approx(45, abs=0.5)


def test_estimators_work_in_scikit_learn():
    table = plant_table()
    assert cross_val_score(Regressor("ridge"), table[FEATURES], table["height"], cv=3).min() > 0.9
