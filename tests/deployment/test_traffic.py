import numpy as np
import pandas as pd
import pytest

from skyfold.errors import InputError
from skyfold.radar.earth import METRES_PER_DEGREE
from skyfold.radar.traffic import count_traffic


def crossing(count, hours, width_km=4):
    """Tracks that cross a square on the equator from south to north, at 60 m."""
    random, side = np.random.default_rng(0), 1000 * width_km / METRES_PER_DEGREE
    lon = random.uniform(0, side, count)
    ends = {"first_lon": lon, "last_lon": lon, "first_lat": 0, "last_lat": side}
    time = 3600 * (np.resize(hours, count) + 0.5)
    return pd.DataFrame({"time": time, "altitude": 60, "km": width_km, **ends})


def test_a_known_stream_gives_its_rate_and_a_silent_hour_is_missing():
    classes = pd.DataFrame({"Geese": np.full(800, 0.75), "Gulls": 0.25})
    table = count_traffic(crossing(800, [0, 2]), classes, [0, 50, 100], None)
    geese = table[table["class"] == "Geese"].pivot(index="hour", columns="from_m")
    np.testing.assert_array_equal(geese["tracks"], [[0, 300, 0], [np.nan] * 3, [0, 300, 0]])
    assert geese["per_km_hour"][50].iloc[0] == pytest.approx(300 / 4, rel=0.03)


def test_a_roost_flight_in_a_quiet_night_is_not_scaled_up_to_an_hour():
    flown = crossing(200, [0]).assign(time=np.linspace(1200, 2400, 200))
    table = count_traffic(flown, pd.DataFrame({"Geese": np.ones(200)}), [0], 4)
    assert table["per_km_hour"].item() == 200


def test_tracks_of_far_apart_radars_need_their_area():
    flown, classes = crossing(10, [0], width_km=200), pd.DataFrame({"Geese": np.ones(10)})
    with pytest.raises(InputError, match="area_km2"):
        count_traffic(flown, classes, [0], None)
    assert count_traffic(flown, classes, [0], 1000)["per_km_hour"].item() == 2


def test_tracks_without_a_height_are_in_no_band():
    flown = crossing(4, [0]).assign(altitude=[10, 500, np.nan, np.nan])
    table = count_traffic(flown, pd.DataFrame({"Geese": np.ones(4)}), [0, 100], 1)
    assert list(table["tracks"]) == [1, 1, 2] and table["from_m"].isna().iloc[-1]
