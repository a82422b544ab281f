import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from skyfold.learn.counterfactual import smallest_change

GRID = pd.MultiIndex.from_product([range(10), range(10), ["clay", "sand"]]).to_frame(
    index=False, name=["a", "b", "soil"]
)


def search(score, most=3, training=GRID, truth=None, **values):
    def decide(table):
        scores = np.asarray(score(table), float)
        return scores > 0, np.abs(scores)

    row = pd.DataFrame([{"a": 2, "b": 2, "soil": "clay"} | values])
    unlike = training[decide(training)[0] != decide(row)[0]]

    def confirm(changed):
        return ((truth or score)(changed) > 0).item() != decide(row)[0].item()

    found = smallest_change(row, unlike, training, decide, confirm, most)
    return None if found is None else found.iloc[0].tolist()


def test_one_feature_moves_to_the_first_real_value_that_flips():
    assert search(lambda t: t["a"] - 6.5) == [7, 2, "clay"]


def test_a_number_stops_short_of_the_row_that_lent_it():
    training = GRID[(GRID["a"] == 9) | (GRID["b"] == 9)]
    assert search(lambda t: t["a"] - 4.5 - 10 * (t["b"] == 9), training=training) == [5, 2, "clay"]


def test_a_flip_counts_only_once_it_is_confirmed():
    def hopeful(table):
        return table["a"] - 4.5 - 10 * (table["a"] == 5) * (table["b"] > 2)

    training = GRID[(GRID["a"] != 6) & ((GRID["b"] > 2) | (GRID["a"] != 5))]
    assert search(hopeful, training=training, truth=lambda t: t["a"] - 6.5) == [7, 2, "clay"]
    assert search(hopeful, truth=lambda t: -t["a"]) is None


def test_a_category_can_change():
    assert search(lambda t: (t["soil"] == "sand") - 0.5) == [2, 2, "sand"]


def test_a_gap_can_be_filled():
    assert search(lambda t: t["a"].fillna(0) - 8.5, a=np.nan) == [9, 2, "clay"]


def test_several_features_change_only_if_allowed():
    def both(table):
        return table["a"].clip(upper=5) + table["b"].clip(upper=5) - 9.5

    assert search(both) == [5, 5, "clay"]
    assert search(both, most=1) is None


def test_a_decision_that_no_training_row_escapes_has_no_counterfactual():
    assert search(lambda t: t["a"] + 1) is None


@given(st.integers(-3, 3), st.integers(1, 3), st.integers(0, 9), st.integers(0, 9))
def test_what_is_found_flips_with_values_that_training_has(slope, other, a, b):
    def score(table):
        return slope * (table["a"] - 4.4) + other * (table["b"] - 4.7) + 0.001

    new_a, new_b, soil = search(score, a=a, b=b)
    assert score({"a": a, "b": b}) * score({"a": new_a, "b": new_b}) < 0
    assert {new_a, new_b} <= set(range(10))
    assert soil == "clay"
