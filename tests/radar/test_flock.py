from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from radar.made_tracks import DEGREE

from skyfold.context import Context
from skyfold.radar import flight_features, flock_consensus, flock_features


def rows_at(time, east=0.0, lon=6.8, lat=53.45):
    lon = (lon + np.asarray(east) / DEGREE / np.cos(np.radians(lat)) + 180) % 360 - 180
    rows = pd.DataFrame({"time": 1.7e9 + np.asarray(time, float), "lon": lon, "lat": lat})
    return rows.assign(id=rows.index.astype(str))


def flock_of(rows, **columns):
    return flock_features(Context(pd.DataFrame(columns, index=rows.index), rows))


@pytest.fixture(scope="module")
def context(simulated):
    return Context(flight_features(simulated), simulated.rows())


@pytest.mark.parametrize(("lon", "lat"), [(6.8, 53.45), (0, 0), (179.999, -70)])
def test_a_pair_worked_by_hand(lon, lat):
    found = flock_of(rows_at([0, 20], [0, 200], lon, lat), speed=[10.0, 20.0], size=["a", "a"])
    far, close = np.exp(-0.25), np.exp(-1)
    expected = {
        "flock_weight": np.log1p(far),
        "flock_close_weight": np.log1p(close),
        "flock_own_contrast_speed": -5,
        "flock_mean_contrast_speed": (10 + 20 * close) / (1 + close) - 15,
        "flock_same_size": close / (1 + close),
    }
    assert found.iloc[0].to_dict() == approx(expected, rel=1e-3)


def test_lone_tracks_are_all_zero(context):
    alone = flock_features(replace(context, alone=True))
    assert list(alone) == list(flock_features(context))
    assert alone.columns.str.startswith("flock").all()
    assert (alone.dtypes == np.float32).all()
    assert not alone.to_numpy().any()
    single = flock_features(Context(context.features.head(1), context.rows.head(1)))
    pd.testing.assert_frame_equal(single, alone.head(1))


def test_rows_far_away_or_without_a_place_have_no_neighbours():
    rows = rows_at([0, 1, 86_400, np.nan, 0, 0], [0, 5, 0, 0, np.nan, 100_000])
    found = flock_of(rows, speed=np.arange(6.0) / 7)
    assert (found["flock_weight"][:2] > 0).all()
    assert not found[2:].to_numpy().any()
    assert not flock_of(rows[["id", "time"]], speed=1.0).to_numpy().any()


def test_missing_values_do_not_spread_and_constants_have_no_contrast():
    found = flock_of(rows_at([0, 0, 0]), speed=[1, np.nan, 3], constant=0.1)
    assert found["flock_own_contrast_speed"].tolist() == approx([-1, np.nan, 1], nan_ok=True)
    assert found["flock_mean_contrast_speed"].tolist() == approx([0, 0, 0], abs=1e-6)
    assert not found.filter(like="constant").to_numpy().any()


def test_a_shift_of_the_whole_day_cancels(context):
    speed, day = context.features["flight_speed"], context.rows["time"] // 86_400
    shifted = flock_of(context.rows, speed=speed + day - day.min())
    np.testing.assert_allclose(shifted, flock_of(context.rows, speed=speed), atol=1e-4)


@pytest.mark.parametrize("crowded", [False, True])
def test_row_order_and_other_days_change_no_bit(context, crowded):
    rows = context.rows
    if crowded:
        rows = rows.assign(time=rows["time"] // 86_400 * 86_400 + 1, lon=6.8, lat=53.45)
    whole = flock_features(Context(context.features, rows))
    chosen = np.random.default_rng(0).permutation(300)
    part = Context(
        *(table.iloc[chosen].reset_index(drop=True) for table in (context.features, rows))
    )
    np.testing.assert_array_equal(flock_features(part), whole.iloc[chosen])


def test_a_dense_flock_has_a_bounded_number_of_neighbours():
    found = flock_of(rows_at(np.zeros(20_000)), speed=1.0)
    np.testing.assert_allclose(found["flock_weight"], np.log1p(16), rtol=1e-6)


def test_consensus_worked_by_hand():
    own = np.array([[0.8, 0.2], [0.2, 0.8], [1.0, 0.0]])
    pooled = flock_consensus(own, rows_at([0, 0, 500]))
    weight = 2 * 0.8**5  # the two overlap by 2 * sqrt(0.8 * 0.2)
    odds = 4 ** ((1 - weight) / (1 + weight))
    assert pooled[0] == approx(np.array([odds, 1]) / (odds + 1))
    assert pooled[2].tolist() == [1, 0]


def test_a_flock_sways_a_doubtful_track_but_not_a_sure_stranger():
    own = np.array([[0.9, 0.1, 0]] * 4 + [[0.45, 0.55, 0], [0.01, 0.01, 0.98]])
    pooled = flock_consensus(own, rows_at(np.arange(6)))
    assert pooled.argmax(axis=1).tolist() == [0, 0, 0, 0, 0, 2]
    assert pooled.sum(axis=1) == approx(1)
