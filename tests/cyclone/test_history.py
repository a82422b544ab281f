import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skyfold.context import Context
from skyfold.cyclone import history_features

frames = st.lists(
    st.tuples(st.sampled_from("ab"), st.integers(0, 120), st.floats(0, 100, width=32)),
    min_size=1,
    max_size=25,
    unique_by=lambda frame: frame[:2],
)


def history(frames, alone=False):
    """Of frames given as (storm, hour, eye_score)."""
    table = pd.DataFrame(frames, columns=["storm", "hour", "eye_score"])
    rows = pd.DataFrame({"id": table.index, "storm": table.storm, "time": table.hour * 3600.0})
    return history_features(Context(table[["eye_score"]].astype("float32"), rows, alone=alone))


@given(frames)
def test_a_row_depends_only_on_its_own_storms_past(frames):
    storm, hour, _ = frames[0]
    past = sorted(frame for frame in frames if frame[0] == storm and frame[1] <= hour)
    np.testing.assert_array_equal(history(frames).iloc[0], history(past).iloc[-1])


@given(frames)
def test_alone_is_the_same_as_being_the_only_frame(frames):
    alone = history(frames, alone=True)
    np.testing.assert_array_equal(alone.iloc[-1], history(frames[-1:]).iloc[0])
    assert (alone.history_weight == 0).all()
    assert (alone.dtypes == "float32").all()


def test_history_does_not_tell_a_storms_age():
    steady = history([("a", hour, 50) for hour in range(200)])
    np.testing.assert_allclose(steady.iloc[6], steady.iloc[-1], rtol=1e-5)


def test_a_long_gap_is_a_fresh_start():
    resumed = history([("a", 0, 90), ("a", 1, 90), ("a", 100, 10)])
    np.testing.assert_array_equal(resumed.iloc[-1], history([("a", 0, 10)]).iloc[0])


def test_the_spacing_of_frames_hardly_matters():
    hourly = np.arange(49.0)
    uneven = np.union1d(hourly, np.arange(30, 36, 1 / 6))
    first, second = (history([("a", t, t) for t in hours]).iloc[-1] for hours in (hourly, uneven))
    assert second.to_numpy() == pytest.approx(first.to_numpy(), abs=0.2)


def test_a_missing_value_does_not_spread():
    assert history([("a", 0, 5), ("a", 1, np.nan), ("a", 2, 5)]).notna().all(axis=None)


def test_frames_of_one_time_share_their_means_and_hindsight_mirrors_the_past():
    rows = pd.DataFrame({"id": list("abcd"), "storm": "s", "time": [0, 3600, 3600, 7200]})
    features = pd.DataFrame({"x": [0.0, 2.0, 4.0, 6.0]})
    found = history_features(Context(features, rows, None), hours=[1], hindsight=True)
    assert list(found["x_past1h"][:3]) == pytest.approx([0, 2, 2])
    assert list(found["x_next1h"][1:]) == pytest.approx([4, 4, 6])
