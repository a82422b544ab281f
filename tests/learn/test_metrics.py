import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import (
    accuracy_score,
    average_precision_score,
    f1_score,
    log_loss,
    roc_auc_score,
)

from skyfold.learn.metrics import headline_score, measure, paired_difference, score


@given(st.integers(0, 10_000))
def test_class_scores_match_scikit_learn_with_ties_and_weights(seed):
    random = np.random.default_rng(seed)
    y = np.r_[0, 1, 2, random.integers(3, size=40)]
    predicted = random.integers(1, 5, (len(y), 3)).astype(float)
    predicted /= predicted.sum(axis=1, keepdims=True)
    weights = np.r_[1, 1, 1, random.integers(0, 3, size=40)]
    called, by = predicted.argmax(axis=1), {"sample_weight": weights}
    theirs = {
        "map": average_precision_score(np.eye(3)[y], predicted, **by),
        "log_loss": log_loss(y, predicted, **by),
        "auc": roc_auc_score(np.eye(3)[y], predicted, **by),
        "f1": f1_score(y, called, average="macro", **by),
        "accuracy": accuracy_score(y, called, **by),
    }
    for name, value in theirs.items():
        resampled = measure(name, y, predicted, np.arange(len(y)), weights[None].astype(float))
        assert resampled[0] == pytest.approx(value)
        assert headline_score(y, predicted, name, weights * 1.0) == pytest.approx(value)


def test_number_scores_by_hand():
    scores = score(np.array([10.0, 20, 30]), np.array([[13.0], [16], [37]]), [], np.arange(3))
    values = {name: each["value"] for name, each in scores.items()}
    expected = {"rmse": (74 / 3) ** 0.5, "mae": 14 / 3, "bias": 2, "relative_rmse": 37**0.5 / 22}
    assert values == pytest.approx(expected)


def test_a_class_without_rows_has_no_precision_and_does_not_count():
    scores = score(np.array([0, 2]), np.eye(3)[[0, 2]], list("abc"), np.arange(2))
    assert scores["average_precision"] == {"a": 1, "b": None, "c": 1}
    assert scores["map"]["value"] == 1


def test_intervals_resample_whole_units():
    units = np.repeat(np.arange(8), 100)
    errors = np.random.default_rng(0).normal(size=8)[units][:, None]
    by_unit, by_row = (
        np.ptp(score(np.zeros(800), errors, [], each)["rmse"]["interval"])
        for each in (units, np.arange(800))
    )
    assert by_unit > 5 * by_row


def test_the_interval_holds_the_score_when_classes_are_rare():
    random = np.random.default_rng(0)
    y = np.arange(300) % 100
    found = score(
        y, random.random((300, 100)) + 0.1 * np.eye(100)[y], [*map(str, range(100))], np.arange(300)
    )
    assert found["map"]["interval"][0] < found["map"]["value"] < found["map"]["interval"][1]


def test_a_paired_interval_sees_a_small_steady_gain():
    errors = np.random.default_rng(0).normal(size=(50, 1))
    found = paired_difference(np.zeros(50), errors * 0.99, errors, "rmse", np.arange(50))
    assert found["interval"][0] < found["value"] < found["interval"][1] < 0


def test_a_paired_interval_holds_its_value_where_large_classes_have_ties():
    random = np.random.default_rng(0)
    y = random.integers(2, size=6000)
    fine = 1 / (1 + np.exp(random.normal(1 - 2 * y)))
    fine, coarse = (np.c_[1 - each, each] for each in (fine, (fine * 200).round() / 200))
    found = paired_difference(y, fine, coarse, "map", np.arange(len(y)) % 50)
    assert 0 < found["interval"][0] < found["value"] < found["interval"][1]
