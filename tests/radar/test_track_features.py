from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from radar.made_tracks import flight

from benchmarks.radar_baseline import features_per_row
from skyfold.layouts.aicup import read_tracks
from skyfold.radar import base_features, flight_features, signature_features, trajectory_features
from skyfold.radar.segments import Segments
from skyfold.radar.sequence import sequence_features

SETS = [
    base_features,
    trajectory_features,
    signature_features,
    partial(flight_features, site=(6.8, 53.45)),
]
SCANS = np.arange(61.0)
GAPPY = np.delete(SCANS, [3, 10, 11, 20, 33, 34, 50])


def all_features(tracks):
    return pd.concat([features(tracks) for features in SETS], axis=1)


def test_matches_the_per_row_baseline(simulated, simulated_csv):
    found = base_features(simulated).join(trajectory_features(simulated))
    expected = features_per_row(simulated_csv)
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, rtol=1e-5, atol=1e-7)


def test_columns(simulated):
    assert [features(simulated).shape[1] for features in SETS] == [14, 33, 17, 48]
    table = all_features(simulated)
    assert table.columns.is_unique
    numbers = table.drop(columns="flight_size")
    assert (numbers.dtypes == np.float32).all()
    assert np.isfinite(numbers.to_numpy()).all()


def test_the_batch_changes_no_bit(simulated):
    parts = [all_features(simulated.slice(*ends)) for ends in [(0, 1), (1, 38), (38, 600)]]
    together = all_features(simulated)
    pd.testing.assert_frame_equal(pd.concat(parts, ignore_index=True), together, check_exact=True)


@pytest.mark.parametrize("origin", [(6.8, 53.45), (30, 0), (-70, -75), (179.999, 60)])
def test_a_straight_flight_anywhere(origin):
    found = all_features(flight(GAPPY, 12 * GAPPY, -5 * GAPPY, 20 + GAPPY, origin=origin)).iloc[0]
    assert found[["speed_mean", "speed_max", "flight_speed"]].tolist() == approx([13] * 3, rel=1e-3)
    assert found["flight_speed_p10"] == approx(13, rel=1e-3)
    assert found["heading"] == approx(90 + np.degrees(np.arctan(5 / 12)), abs=0.01)
    assert found[["straightness", "flight_net_climb", "flight_climb_share"]].tolist() == approx(
        [1, 1, 1]
    )
    assert found[["acceleration_std", "flight_turn_rate"]].tolist() == approx([0, 0], abs=1e-6)
    assert found["flight_altitude"] == approx(50)
    assert found["flight_missed_share"] == approx(7 / 60)


@pytest.mark.parametrize(("lat", "kilometres"), [(0, 111.2), (53.45, 66.2), (60, 55.6)])
def test_a_degree_of_longitude(lat, kilometres):
    found = trajectory_features(flight(SCANS, 10 * SCANS, 0, origin=(6, lat))).iloc[0]
    # Smoothing takes half a step off each end.
    assert (found["path_length"] + 10) / found["lon_range"] == approx(1000 * kilometres, rel=1e-3)


@pytest.mark.parametrize("seconds", [SCANS, GAPPY], ids=["every scan", "missed scans"])
@pytest.mark.parametrize(("climb", "soaring"), [(1.5, 1), (-1.5, 0)])
def test_circling(seconds, climb, soaring):
    angle = 0.25 * seconds
    tracks = flight(seconds, 40 * np.cos(angle), 40 * np.sin(angle), 200 + climb * seconds)
    found = flight_features(tracks).iloc[0]
    assert found["flight_turn_rate"] == approx(0.25, rel=0.03)
    assert found["flight_speed"] == approx(10, rel=0.02)
    assert found["flight_turn_persistence"] == 1
    assert (found["flight_circling_share"], found["flight_soaring_share"]) == (1, soaring)


def test_rcs_flicker_skips_missed_scans():
    found = flight_features(flight(GAPPY, GAPPY, 0, rcs=-25 + 2 * (-1) ** GAPPY)).iloc[0]
    assert found["flight_rcs_flicker"] == 4
    assert found["flight_rcs_autocorrelation"] == approx(-1, abs=0.01)


@pytest.mark.parametrize(("frequency", "band"), [(0.1, "low"), (0.24, "mid"), (0.4, "high")])
def test_the_rcs_spectrum_survives_missed_scans(frequency, band):
    rcs = -27 + np.sin(2 * np.pi * frequency * GAPPY)
    found = signature_features(flight(GAPPY, GAPPY, 0, rcs=rcs)).iloc[0]
    assert found["rcs_peak_frequency"] == approx(frequency)
    assert found[f"rcs_power_{band}"] > 0.8
    assert found["rcs_bin_2"] == 1


def test_range_correction():
    tracks = flight(SCANS, 6000, 0, alt=8000, rcs=-20)
    found = flight_features(tracks, site=(6.8, 53.45)).iloc[0]
    assert found[["flight_log_range", "flight_rcs_range_corrected"]].tolist() == approx([1, -60])
    assert flight_features(tracks)["flight_rcs_range_corrected"].isna().all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("seconds", "east"),
    [([0], [0]), ([0, 1], [0, 9]), ([0, 1, 2, 3], [0] * 4), ([0, 0, 0], [0, 5, 9])],
    ids=["one point", "two points", "standing still", "no time"],
)
def test_degenerate_tracks_give_nan(seconds, east):
    found = all_features(flight(seconds, east, 0)).drop(columns="flight_size").iloc[0]
    assert not np.isinf(found).any()
    assert found["rcs_mean"] == -25
    assert np.isnan(found["flight_turn_rate"])


@pytest.mark.parametrize("delay", [0, 0.004, 0.2])
@pytest.mark.parametrize("repeated", [[0], [7], [7, 7, 20], range(len(GAPPY) - 1)])
def test_a_second_plot_in_a_scan_changes_no_feature(delay, repeated):
    clean = np.array([GAPPY, 12 * GAPPY, np.sin(GAPPY), 30 + GAPPY, np.cos(GAPPY) - 25])
    echoes = clean[:, repeated] + np.array([[delay], [15], [-9], [0], [-20]])
    expected, found = flight(*clean), flight(*np.insert(clean, np.add(repeated, 1), echoes, axis=1))
    pd.testing.assert_frame_equal(all_features(found), all_features(expected), check_exact=True)
    assert sequence_features(found).equals(sequence_features(expected))


def test_one_early_plot_does_not_set_the_scan_rate():
    seconds = np.where(SCANS == 9, 8.6, SCANS)
    assert flight_features(flight(seconds, 12 * seconds, 0))["flight_missed_share"][0] == 0


def test_a_fast_radar_keeps_its_plots():
    assert trajectory_features(flight(GAPPY / 10, GAPPY, 0))["n_points"][0] == len(GAPPY)


@pytest.mark.filterwarnings("error")
def test_what_the_radar_does_not_give_is_missing(simulated):
    summary = simulated.summary.assign(airspeed=np.nan, radar_bird_size=None)
    found = all_features(replace(simulated, rcs=simulated.rcs * np.nan, summary=summary))
    absent = found.filter(regex="rcs|airspeed|size").columns
    assert found[absent].isna().all(axis=None)
    assert found.drop(columns=absent).equals(all_features(simulated).drop(columns=absent))


def test_real_tracks_make_physical_sense(real_data):
    found = all_features(read_tracks(real_data / "aicup" / "raw_tracks.csv"))
    assert len(found) == 19 and found.notna().all(axis=None)
    limits = {
        "^(flight_)?(airspeed|speed(_mean|_median|_max|_p10|_p90)?)$": (2, 35),
        "^acceleration|velocity": (-20, 20),
        "log_acceleration|log_vertical_speed": (0, np.log1p(15)),
        "log_vertical_jitter": (0, np.log1p(50)),
        "net_climb|rcs_trend": (-3, 3),
        "flight_(net_)?turn_rate|^turn_": (0, np.pi),
        "_share|straightness|rcs_bin|rcs_power": (0, 1),
        "missed_share": (0, 0.5),
        "correlation|persistence": (-1, 1),
        "rcs_(mean|median|min|max|p10|p90)$": (-45, 10),
        "rcs_(flicker|std|drift)": (0, 15),
        "alt_mean|flight_altitude|_z$": (-5, 150),
    }
    for names, (low, high) in limits.items():
        for name, values in found.filter(regex=names).items():
            assert values.between(low, high).all(), name


@given(st.lists(st.lists(st.floats(-99, 99) | st.just(np.nan), max_size=6), min_size=1))
def test_statistics_match_pandas(series):
    layout, values = Segments(np.array([len(s) for s in series])), np.concatenate(series)
    expected = pd.DataFrame([[*each, *[np.nan] * (6 - len(each))] for each in series]).T
    for found, wanted in [
        (layout.mean(values), expected.mean()),
        (layout.std(values), expected.std(ddof=0)),
        (layout.max(values), expected.max()),
        (layout.quantiles(values, [0.3])[0], expected.quantile(0.3)),
    ]:
        np.testing.assert_allclose(found, wanted, atol=1e-4)
