import numpy as np
import pandas as pd
import pytest

from skyfold.config.checks import ATTRIBUTED
from skyfold.learn.attribution import contributions
from skyfold.learn.member import Member
from skyfold.learn.spec import ModelSpec
from skyfold.learn.training import TrainingData, train


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "size": rng.choice(["small", "medium", "large"], 150),
            "speed": rng.normal(size=150),
            "noise": np.where(rng.random(150) < 0.1, np.nan, rng.normal(size=150)),
        }
    )


@pytest.mark.parametrize("kind", ATTRIBUTED)
def test_contributions_add_up_to_the_transformed_number(kind, table, tmp_path):
    y = np.exp(table["speed"] + (table["size"] == "large")).to_numpy()
    spec = ModelSpec(kind=kind, trees=20, transform="log", trend=100)
    train(spec, TrainingData(table, y, []), 0).save(tmp_path)
    member = Member.load(tmp_path)
    names, values = contributions(member, table)
    assert names == ["speed", "noise", "size"]
    assert np.exp(values.sum(axis=2)) == pytest.approx(member.predict(table), rel=1e-5)
    assert np.abs(values[:, 0, :3]).mean(axis=0).argsort().tolist() == [1, 2, 0]


@pytest.mark.parametrize("kind", ATTRIBUTED)
@pytest.mark.parametrize("seen", [[0, 3], [0, 1, 3]])
def test_contributions_add_up_to_centred_log_probabilities(kind, seen, table):
    y = np.array(seen)[pd.qcut(table["speed"], len(seen), labels=False)]
    member = train(ModelSpec(kind=kind, trees=10), TrainingData(table, y, list("abcd")), 0)
    _, values = contributions(member, table)
    logs = np.log(member.predict(table)[:, seen])
    centred = logs - logs.mean(axis=1, keepdims=True)
    assert values.sum(axis=2)[:, seen] == pytest.approx(centred, abs=1e-5)
    assert not values[:, 2].any()


def test_a_kind_without_an_exact_method_gives_none(table):
    data = TrainingData(table, table["speed"].to_numpy(), [])
    assert contributions(train(ModelSpec(kind="kernel"), data, 0), table) is None
