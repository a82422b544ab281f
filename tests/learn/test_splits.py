import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from skyfold.learn.splits import assign_folds, held_out_units

DAY = 86_400


@given(st.integers(0, 10_000), st.integers(2, 12), st.booleans())
def test_no_unit_or_group_is_ever_split_and_no_fold_is_empty(seed, most_folds, classify):
    random = np.random.default_rng(seed)
    size = random.integers(5, 120)
    group = random.integers(size // 2, size=size)
    days = group // random.integers(1, 4) + (random.random(size) < 0.03)
    rows = pd.DataFrame({"time": (days + random.random(size)) * DAY, "group": group.astype(str)})
    classes = random.integers(3, size=size) if classify else None
    units = held_out_units(rows)
    for scheme in units:
        if (count := min(most_folds, units[scheme].nunique())) < 2:
            continue
        folds = pd.Series(assign_folds(units, scheme, count, classes))
        assert set(folds) == set(range(count))
        assert folds.groupby(group).nunique().max() == 1
        if scheme == "day":
            assert folds.groupby(days).nunique().max() == 1


def test_days_that_share_a_group_are_held_out_together():
    rows = pd.DataFrame({"time": np.array([0, 1, 1, 2, 3]) * DAY, "group": list("aabcd")})
    assert held_out_units(rows)["day"].tolist() == [
        *["1970-01-01 +1"] * 3,
        "1970-01-03",
        "1970-01-04",
    ]


def test_days_chained_by_groups_are_too_few():
    rows = pd.DataFrame({"time": np.array([0, 1, 1, 2, 3]) * DAY, "group": list("aabbc")})
    assert held_out_units(rows).nunique().to_dict() == {"day": 1, "group": 3}


def test_storms_stay_whole_and_a_fold_holds_several_past_the_limit():
    rows = pd.DataFrame({"storm": np.repeat([f"s{i}" for i in range(25)], 4), "time": 0.0})
    folds = pd.Series(assign_folds(held_out_units(rows, "storm"), "storm", 10, None))
    assert folds.groupby(rows["storm"]).nunique().max() == 1
    assert set(folds.value_counts()) == {8, 12}


def test_rows_and_groups_are_stratified():
    classes = np.repeat([0, 1], [90, 10])
    for rows in (pd.DataFrame(index=range(100)), pd.DataFrame({"group": np.arange(100) // 2})):
        units = held_out_units(rows)
        folds = assign_folds(units, units.columns[0], 5, classes)
        assert np.bincount(folds[classes == 1]).tolist() == [2] * 5


def test_very_many_groups_are_still_whole_and_stratified():
    group = np.arange(9000) // 3
    classes = (group < 20).astype(int)
    folds = assign_folds(pd.DataFrame({"group": group}), "group", 5, classes)
    assert np.ptp(folds.reshape(-1, 3), axis=1).max() == 0
    assert np.bincount(folds[classes == 1]).tolist() == [12] * 5
