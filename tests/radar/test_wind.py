import numpy as np
import pandas as pd
import pytest
from pytest import approx
from radar.made_tracks import flight

from skyfold import radar
from skyfold.context import Context

SECONDS = np.arange(61.0)


def features(tracks, **weather):
    sets = (radar.base_features, radar.trajectory_features, radar.flight_features)
    own = pd.concat([each(tracks) for each in sets], axis=1)
    context = Context(own, tracks.rows(), pd.DataFrame({"time": [0.0], **weather}))
    return radar.interaction_features(context).join(radar.wind_features(context)).iloc[0]


@pytest.mark.parametrize("lat", [0, 53.45, -70])
@pytest.mark.parametrize(
    ("east", "north", "wind_from", "tailwind", "crosswind", "airspeed"),
    [
        (12, 0, 270, 5, 0, 7),
        (12, 0, 90, -5, 0, 17),
        (12, 0, 0, 0, 5, 13),
        (0, 12, 180, 5, 0, 7),
        (0, -12, 90, 0, 5, 13),
        (9, 12, 270, 3, 4, 160**0.5),
    ],
)
def test_worked_by_hand(lat, east, north, wind_from, tailwind, crosswind, airspeed):
    tracks = flight(SECONDS, east * SECONDS, north * SECONDS, alt=5, origin=(6, lat))
    found = features(tracks, wind_speed=5.0, wind_direction=wind_from)
    names = ["tailwind", "crosswind", "air_corrected_speed", "air_progress"]
    assert found[names].tolist() == approx([tailwind, crosswind, airspeed, airspeed], abs=5e-3)
    names = ["airspeed_minus_wind", "airspeed_over_wind", "rcs_over_airspeed", "wind_at_height"]
    assert found[names].tolist() == approx([10, 3, -25 / 15, 5])


def test_wind_grows_with_height_and_knmi_stands_in():
    tracks = flight(SECONDS, 20 * SECONDS, 0, alt=100)
    found = features(tracks, wind_speed=np.nan, knmi_wind_speed=5.0, knmi_wind_direction=270.0)
    assert found[["wind_at_height", "air_corrected_speed"]].tolist() == approx([6.95, 13.05], 1e-3)


def test_a_bird_that_circles_while_it_drifts():
    angle = 2 * np.pi * SECONDS / 60
    radius = 11 * 60 / (2 * np.pi)
    tracks = flight(SECONDS, radius * np.cos(angle) + 4 * SECONDS, radius * np.sin(angle), alt=5)
    found = features(tracks, wind_speed=4.0, wind_direction=270.0)
    assert found["air_corrected_speed"] == approx(11, rel=0.04)
    assert found["air_progress"] == approx(0, abs=0.01)


def test_calm_needs_no_direction_but_a_variable_wind_does():
    tracks = flight(SECONDS, 12 * SECONDS, 0)
    calm, variable = (
        features(tracks, knmi_wind_speed=speed, knmi_wind_direction=np.nan) for speed in (0.0, 1.0)
    )
    assert calm[["tailwind", "air_corrected_speed"]].tolist() == approx([0, 12])
    assert variable[["tailwind", "air_corrected_speed"]].isna().all()
