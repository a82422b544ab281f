import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from skyfold.context import Context
from skyfold.errors import InputError
from skyfold.radar import calendar_features, read_weather
from skyfold.radar.open_meteo_files import VARIABLES
from skyfold.radar.weather_features import missing_hours, weather_features

MIDNIGHT = pd.Timestamp("2024-03-31").timestamp()
KNMI = """# SOURCE: a made-up station
# YYYYMMDD : date
# STN,YYYYMMDD,HH,   DD,   FH,    T,   RH,    N,    Q
  999,20240330,   24,  360,   35,  -12,   -1,    9,   36
  999,20240331,    1,  990,   10,     ,   12,    4,    0
  999,20240331,    3,    0,    0,  100,    0,     ,    0
"""
CSV = """latitude,longitude,elevation,utc_offset_seconds,timezone,timezone_abbreviation
53.4,6.8,1.0,3600,Europe/Amsterdam,GMT+1

time,temperature_2m (°F),windspeed_10m (kn),precipitation (inch),is_day ()
2024-03-31T01:00,32,10,0.1,0
2024-03-31T02:00,50,NaN,0,0
2024-03-31T03:00,41,0,0,1
"""


@pytest.fixture
def saved(tmp_path):
    def save(text, name="weather.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return [tmp_path / name]

    return save


def as_json(time, offset=7200, unit="km/h", speeds=(36, None)):
    hourly = {"time": time, "wind_speed_10m": speeds}
    units = {"wind_speed_10m": unit}
    return json.dumps({"utc_offset_seconds": offset, "hourly": hourly, "hourly_units": units})


def at(weather, *seconds):
    rows = pd.DataFrame({"time": MIDNIGHT + np.array(seconds)})
    return Context(pd.DataFrame(index=rows.index), rows, weather)


def same(values):
    return approx(values, nan_ok=True)


def test_knmi_hours_tenths_and_codes(saved):
    weather = read_weather(saved(KNMI), [])
    assert ((weather["time"] - MIDNIGHT) / 3600).tolist() == [0, 1, 3]
    assert weather["knmi_temperature"].tolist() == same([271.95, np.nan, 283.15])
    assert weather["knmi_wind_speed"].tolist() == same([3.5, 1, 0])
    assert weather["knmi_wind_direction"].tolist() == same([0, np.nan, np.nan])
    assert weather["knmi_precipitation"].tolist() == same([25e-6, 0.0012, 0])
    assert weather["knmi_cloud_cover"].tolist() == same([1, 0.5, np.nan])
    assert weather["knmi_radiation"].tolist() == same([100, 0, 0])


def test_open_meteo_csv_keeps_its_offset_across_summer_time(saved):
    weather = read_weather([], saved(CSV))
    assert ((weather["time"] - MIDNIGHT) / 3600).tolist() == [0, 1, 2]
    assert weather["temperature"].tolist() == same([273.15, 283.15, 278.15])
    assert weather["wind_speed"].tolist() == same([18520 / 3600, np.nan, 0])
    assert weather["precipitation"].tolist() == same([0.00254, 0, 0])


@pytest.mark.parametrize("time", ["T00:00Z", " 01:00 CET", " 1:00 AM +1", " 12:00 am utc"])
def test_the_offset_is_not_applied_to_a_time_with_its_own_zone(saved, time):
    weather = read_weather([], saved(CSV.replace("T01:00", time)))
    assert ((weather["time"] - MIDNIGHT) / 3600).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    "time", [["2024-03-31T02:00", "2024-03-31T03:00"], [MIDNIGHT, MIDNIGHT + 3600]]
)
@pytest.mark.parametrize(("unit", "speed"), [("km/h", 10), ("m/s", 36), ("mp/h", 16.09344)])
def test_open_meteo_json(saved, time, unit, speed):
    weather = read_weather([], saved(as_json(time, unit=unit)))
    assert (weather["time"] - MIDNIGHT).tolist() == [0, 3600]
    assert weather["wind_speed"].tolist() == same([speed, np.nan])


def test_real_files(real_data):
    folder = real_data / "weather"
    weather = read_weather([folder / "knmi_277_hourly.txt"], [folder / "open-meteo-berlin.csv"])
    first = weather.iloc[0]
    assert first["time"] == pd.Timestamp("2023-09-01 01:00").timestamp()
    assert first[["knmi_temperature", "knmi_wind_speed"]].tolist() == approx([285.95, 2])
    assert weather["temperature"].dropna().iloc[0] == approx(282.85)
    times = pd.read_parquet(real_data / "aicup" / "track_features.parquet")
    seconds = times["timestamp_start_radar_utc"].astype("datetime64[s]").astype("int64")
    assert missing_hours(at(weather, *(seconds - MIDNIGHT))) == 0


def test_rows_get_the_last_hour_and_gaps_stay_missing(saved):
    context = at(read_weather(saved(KNMI), []), 3599.9, 3600, 7200, 7300, -1, np.nan, 0)
    speeds = weather_features(context)["weather_knmi_wind_speed"]
    assert speeds.tolist() == same([3.5, 1, np.nan, np.nan, np.nan, np.nan, 3.5])
    assert missing_hours(context) == 2


def test_sources_on_different_clocks(saved):
    india = as_json(["2024-03-31T06:00", "2024-03-31T07:00"], offset=19_800, speeds=(36, 72))
    weather = read_weather(saved(KNMI), saved(india, "india.json"))
    found = weather_features(at(weather, 1799, 1800, 5400))
    assert found.shape == (3, 16 + 13)
    assert found["weather_wind_speed"].tolist() == same([np.nan, 10, 20])
    assert found["weather_knmi_wind_speed"].tolist() == same([3.5, 3.5, 1])


def test_overlapping_files_fill_each_other(saved):
    later = as_json([MIDNIGHT, MIDNIGHT + 3600], speeds=(3.6, 7.2))
    weather = read_weather([], saved(CSV) + saved(later, "later.json"))
    assert weather["wind_speed"].tolist() == same([18520 / 3600, 2, 0])
    assert list(weather) == ["time", *VARIABLES.values()]


def test_no_files():
    assert missing_hours(at(read_weather([], []), 0, 3600)) == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("999,20240331,    3", "998,20240331,    3", "line 6: a second station"),
        ("20240330", "20240230", "line 4: 20240230 is not a date"),
        ("   24,", "    0,", "line 4: the hour"),
        ("  100,", " 10.5,", "line 6: T is not a whole number"),
        ("HH,", "TG,", "no column 'HH'"),
    ],
)
def test_faulty_knmi(saved, old, new, message):
    with pytest.raises(InputError, match=message):
        read_weather(saved(KNMI.replace(old, new)), [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CSV.replace("(kn)", "(Bft)"), "unit 'Bft'"),
        (CSV.replace(" (°F)", ""), "temperature_2m has the unit ''"),
        (CSV.split("\n\n")[1], "utc_offset_seconds"),
        (CSV.replace("\n\n", "\n52,5,1,3600,Europe/Amsterdam,GMT+1\n\n"), "several places"),
        (CSV.replace("T02:00", "T01:15"), "whole hours"),
        ("{", "not JSON"),
        ('{"daily": {}}', "lacks 'hourly'"),
        ("[{}, {}]", "several places"),
        (as_json([MIDNIGHT]), "same length"),
        (as_json([0, 3600], speeds=("calm", 1)), "calm"),
    ],
    ids=lambda value: value[-20:],
)
def test_faulty_open_meteo(saved, text, message):
    with pytest.raises(InputError, match=rf"weather\.txt.*{message}"):
        read_weather([], saved(text))


def test_calendar():
    found = calendar_features(at(None, 6 * 3600, 86_400, np.nan))
    assert found.loc[0].tolist() == approx([6, 3, 1, 1, 0, 1, 0], abs=1e-7)
    assert found.loc[1, ["hour", "month", "daytime"]].tolist() == [0, 4, 0]
    assert found.loc[2].isna().all()
