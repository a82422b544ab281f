"""A track's prediction in unusual company: a second site, one class only, or coarse times."""

import numpy as np
import pandas as pd
import pytest
from projects import ROOT

import skyfold
from skyfold.context import Context
from skyfold.layouts.neighbours import have_neighbours
from skyfold.learn.crossfit import cross_fit
from skyfold.learn.models.base import softmax
from skyfold.learn.stacking import HeldOut, apply_ensemble, fit_calibrators
from skyfold.model.held_out import row_context
from skyfold.places import coarse_times, site_days
from skyfold.radar import flock_consensus, flock_features

MIDNIGHT = 19_000 * 86_400
MIX = np.array([0.6, 0.15, 0.15, 0.1])


def rows_of(count, day=0, lat=53.45, seed=0, step=1):
    random = np.random.default_rng(seed)
    time = MIDNIGHT + day * 86_400 + random.integers(8 * 3600, 10 * 3600, count) // step * step
    place = {"lon": random.normal(6.8, 0.004, count), "lat": random.normal(lat, 0.003, count)}
    ids = [f"{seed} {row}" for row in range(count)]
    return pd.DataFrame({"id": ids, "time": time.astype(float), **place})


def members(y, seed):
    """A model of a row's own features and one of contrasts; as they are, and for lone rows."""
    own, flock = 1.5 * np.eye(4)[y] + np.random.default_rng(seed).normal(size=(2, len(y), 4))
    contrast = flock - flock.mean(axis=0) + 1.5 * MIX
    usual = np.stack([softmax(1.5 * own), softmax(1.5 * contrast)])
    return usual, np.stack([usual[0], np.full(own.shape, 0.25)])


def predicted(ensemble, models, rows):
    return apply_ensemble(ensemble, models, row_context(rows, True, None))


@pytest.fixture(scope="module")
def ensemble():
    y, days = np.random.default_rng(0).choice(4, 900, p=MIX), np.arange(900) // 300
    rows = pd.concat([rows_of(300, day, seed=day) for day in range(3)], ignore_index=True)
    held_out = HeldOut(*members(y, 0), y, days, "map")
    settings = {"method": "geometric", "calibration": "prior", "members": [0, 1], "smooth": 1}
    calibrators, context = fit_calibrators("none", held_out), row_context(rows, True, None)
    return cross_fit(held_out, calibrators, settings | {"adapt": True}, context)[0]


@pytest.mark.parametrize("old_model", [False, True])
@pytest.mark.parametrize("step", [1, 60, 86_400])
def test_a_second_site_changes_nothing(ensemble, old_model, step):
    ensemble = {key: each for key, each in ensemble.items() if key != "scenes" or not old_model}
    models = members(np.r_[np.arange(200) % 4, np.full(400, 3)], 1)[0]
    here, there = rows_of(200), rows_of(400, lat=54.93, seed=1, step=step)
    both = predicted(ensemble, models, pd.concat([here, there], ignore_index=True))
    np.testing.assert_allclose(both[:200], predicted(ensemble, models[:, :200], here), rtol=1e-12)


def test_sites_span_the_date_line_and_a_table_without_positions_is_one():
    rows = pd.DataFrame({"lon": [179.9, -179.9, 178, np.nan, 179.9], "lat": 0.0})
    rows["time"] = [0, 1, 2, 3, 86_400]
    assert pd.factorize(site_days(rows))[0].tolist() == [0, 0, 1, 2, 3]
    assert pd.factorize(site_days(rows[["time"]]))[0].tolist() == [0, 0, 0, 0, 1]


@pytest.mark.parametrize("others", [0, 10])
@pytest.mark.parametrize("label", range(4))
def test_a_class_that_fills_the_batch_is_recalled_as_well_as_alone(ensemble, label, others):
    y = np.r_[np.full(90, label), (label + 1 + np.arange(others) % 3) % 4]
    usual, lone = members(y, 2)
    together, alone = predicted(ensemble, usual, rows_of(len(y))), apply_ensemble(ensemble, lone)
    assert (together.argmax(axis=1) == y)[:90].mean() >= (alone.argmax(axis=1) == y)[:90].mean()


def test_a_row_without_a_scene_is_left_as_it_is(ensemble):
    lone = members(np.array([2]), 3)[1]
    expected = predicted(ensemble | {"scenes": None}, lone, rows_of(1))
    np.testing.assert_allclose(predicted(ensemble, lone, rows_of(1)), expected)


@pytest.mark.parametrize("step", [30, 60, 300, 3600, 86_400])
def test_coarse_times_give_no_flock_context(step):
    rows = rows_of(300, step=step)
    assert not flock_features(Context(rows[["lon"]], rows)).to_numpy().any()
    own = members(np.arange(300) % 4, 0)[0][0]
    np.testing.assert_array_equal(flock_consensus(own, rows), own)
    assert not have_neighbours(rows)
    assert not have_neighbours(rows[["id", "time"]])


@pytest.mark.parametrize("step", [1, 5, 10])
@pytest.mark.parametrize("count", [1, 30, 3000])
def test_exact_times_that_are_round_by_chance_are_kept(step, count):
    assert not coarse_times(rows_of(count, step=step)).any()


@pytest.mark.parametrize("step", [3600, 86_400])
def test_a_coarse_file_among_others_alone_loses_its_context(step):
    exact = rows_of(300).query("time % 900 > 0")
    rows = pd.concat([exact, rows_of(20, seed=1, step=step)], ignore_index=True)
    assert coarse_times(rows).tolist() == [False] * len(exact) + [True] * 20


def test_a_model_of_an_earlier_release_says_that_dates_get_no_context():
    folder = ROOT / "tests" / "stored" / "format-1" / "birds"
    model, tracks = skyfold.Model(folder / "model"), pd.read_csv(folder / "input.csv")
    assert not any("flock" in note for note in model.predict(tracks).attrs["notes"])
    dates = tracks.assign(**{name: tracks[name].str[:10] for name in tracks.filter(like="_utc")})
    assert "no flock context" in model.predict(dates).attrs["notes"][-1]
    assert not model.features(dates)[0].filter(like="flock_").to_numpy().any()
