import numpy as np
import pandas as pd
import pytest

from skyfold.learn.imbalance import oversample, row_weights
from skyfold.learn.spec import Augmentation, ModelSpec
from skyfold.learn.training import TrainingData, train
from skyfold.learn.two_stage import join_stages

CLASSES = ["common", "rare", "pair", "single"]


def skewed(seed=0):
    random = np.random.default_rng(seed)
    y = np.repeat([0, 1, 2, 3], [80, 15, 2, 1])
    table = pd.DataFrame(random.normal(size=(len(y), 3)) + y[:, None], columns=list("abc"))
    return table.assign(kind=random.choice(["x", "y"], len(y))), y


@pytest.mark.parametrize("method", ["smotenc", "borderline", "adasyn"])
def test_resampling_fills_rare_classes_and_leaves_those_too_small(method):
    table, y = skewed()
    x = np.c_[table[list("abc")], table["kind"] == "x"].astype("float32")
    x[0, 0] = np.nan
    more_x, more_y = oversample(x, y, 3, method, seed=0)
    assert np.array_equal(more_x[: len(x)], x, equal_nan=True)
    counts = np.bincount(more_y)
    assert (counts[0], counts[3]) == (80, 1)
    assert 70 <= counts[1] <= 90
    assert set(more_x[:, 3]) == {0, 1}
    made, real = more_x[len(x) :][more_y[len(x) :] == 1], x[y == 1]
    assert (made >= real.min(axis=0) - 1e-5).all() and (made <= real.max(axis=0) + 1e-5).all()


def test_weights():
    y = np.repeat([0, 1], [90, 10])

    def ratio(**settings):
        weights = row_weights(y, ModelSpec(kind="ridge", **settings), ["gull", "eagle"])
        assert weights.mean() == pytest.approx(1)
        return weights[-1] / weights[0]

    assert ratio() == 1
    assert ratio(balance=1) == pytest.approx(9)
    assert ratio(balance=0.5, class_weights={"eagle": 2}) == pytest.approx(6)
    assert ratio(rarity=1) == pytest.approx(1 + np.log(9))


def test_nothing_of_a_held_out_row_reaches_the_model_in_any_form():
    spec = ModelSpec(
        kind="ridge", resample="smotenc", augment=Augmentation(), pseudo_label=0.6, lone_share=1
    )
    table, y = skewed()
    keep = np.arange(len(y)) % 3 > 0

    def predictions(held_out_shift):
        moved = table.assign(a=table["a"] + held_out_shift * ~keep)
        labels = np.where(keep, y, (y + held_out_shift) % 4)
        data = TrainingData(moved, labels, CLASSES, moved, [moved, moved], skewed(1)[0])
        return train(spec, data.take(keep), seed=0).predict(table)

    assert np.array_equal(predictions(0), predictions(1))


def test_copies_and_pseudo_labels_add_the_rows_that_they_should():
    table, y = skewed()
    data = TrainingData(table, y, CLASSES, copies=[table, table], unlabelled=table[:2])

    def frequencies(**settings):
        return train(ModelSpec(kind="constant", **settings), data, 0).predict(table[:1])[0]

    copied = frequencies(augment=Augmentation(classes=["rare"]))
    assert copied == pytest.approx(np.array([80, 45, 2, 1]) / 128)
    assert frequencies(pseudo_label=0.8) == pytest.approx(np.array([82, 15, 2, 1]) / 100)
    assert frequencies(pseudo_label=0.95) == pytest.approx(np.array([80, 15, 2, 1]) / 98)


def test_two_stages_split_off_whichever_class_dominates():
    table, y = skewed()
    data = TrainingData(table, (y + 2) % 4, CLASSES)
    gate, rest = (
        train(ModelSpec(kind="constant"), data, 0, r).predict(table[:1]) for r in ("gate", "rest")
    )
    assert gate[0] == pytest.approx([0, 0, 80 / 98, 0])
    assert join_stages(gate, rest, 0.5)[0] == pytest.approx(np.array([2, 1, 80, 15]) / 98)
    assert join_stages(gate, rest, 80 / 98)[0] == pytest.approx([1 / 18, 1 / 36, 0.5, 15 / 36])
