"""A setting means what the manual says, or is refused."""

import json

import numpy as np
import pandas as pd
import pytest

from skyfold.learn.kinds import KINDS
from skyfold.learn.member import Member
from skyfold.learn.spec import ModelSpec
from skyfold.learn.training import TrainingData, train

ENDS = {
    "rate": [1e-6, 1],
    "depth": [1, 16],
    "leaves": [2, 2**17],
    "min_leaf": [1, 10**9],
    "bins": [2, 254],
    "row_share": [1e-6, 0.04, 1],
    "column_share": [1e-6, 1],
    "penalty": [1e-12, 1e12],
    "gamma": [1e-12, 1e6],
    "landmarks": [1, 10**9],
    "pool": [10**9],
}


def rows(classes=""):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2)), columns=["a", "b"])
    y = np.digitize(table["a"], [-0.5, 0.5]) if classes else table["a"].to_numpy() + 9
    table.loc[::7, "b"] = np.nan
    return TrainingData(table, y, list(classes))


@pytest.mark.filterwarnings("ignore")  # Solvers warn of the ill-conditioned ends.
@pytest.mark.parametrize("classes", ["", "xyz"])
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "given"])
def test_the_ends_of_every_range_can_be_fitted(kind, classes):
    data = rows(classes)
    for name in KINDS[kind].settings.split():
        for value in ENDS.get(name, ()):
            member = train(ModelSpec(kind=kind, trees=2, **{name: value}), data, 0)
            assert np.isfinite(member.predict(data.table)).all(), (name, value)


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        ("catboost", "depth", 17),
        ("lightgbm", "leaves", 2**17 + 1),
        ("lightgbm", "min_leaf", 2**31),
        ("lightgbm", "depth", True),
        ("xgboost", "penalty", 1e300),
        ("ridge", "penalty", np.inf),
        ("ridge", "class_weights", {"x": np.inf}),
        ("kernel", "gamma", np.inf),
        ("constant", "value", np.nan),
        ("alexnet", "trend", 1),
    ],
)
def test_what_a_library_cannot_take_is_refused(kind, name, value):
    with pytest.raises(ValueError, match=name):
        ModelSpec(kind=kind, **{name: value})
    with pytest.raises(ValueError, match=name):
        ModelSpec(kind=kind, search={name: [value]}).candidates()


def test_a_constant_is_in_the_units_of_the_target():
    member = train(ModelSpec(kind="constant", value=75, transform="sqrt"), rows(), 0)
    assert member.predict(rows().table) == pytest.approx(75)


def test_a_saved_model_opens_with_settings_that_a_new_fit_refuses(tmp_path):
    train(ModelSpec(kind="ridge"), rows(), 0).save(tmp_path)
    saved = json.loads((tmp_path / "member.json").read_text())
    saved["spec"]["penalty"] = 1e-20
    (tmp_path / "member.json").write_text(json.dumps(saved))
    assert Member.load(tmp_path).spec.penalty == 1e-20
