import json

import pytest

from skyfold.errors import InputError
from skyfold.radar import read_weather

SITE = "latitude,longitude,utc_offset_seconds\n53.5,6.8,3600\n"
HEADER = "time,temperature_2m (°C)\n"
CURRENT = HEADER + "2023-09-01T10:00,30.0\n"
QUARTERS = HEADER + "".join(
    f"2023-09-0{day}T{hour:02}:{minute:02},30.0\n"
    for day in (1, 2, 3)
    for hour in range(24)
    for minute in (0, 15, 30, 45)
)
HOURLY = HEADER + "2023-09-01T01:00,10.0\n2023-09-01T02:00,11.0\n"
DAILY = "time,sunrise (iso8601),sunshine_duration (s)\n2023-09-01,2023-09-01T04:42,900\n"


def read(folder, *blocks, form=str):
    (folder / "weather.csv").write_text(form("\n".join(blocks)), encoding="utf-8")
    return read_weather([], [folder / "weather.csv"])


@pytest.mark.parametrize("form", [str, lambda text: text.replace(",", ";").replace("\n", "\r\n")])
@pytest.mark.parametrize(
    "blocks", [(CURRENT, HOURLY), (HOURLY, DAILY), (CURRENT, QUARTERS, HOURLY, DAILY)]
)
def test_the_hourly_table_is_found_among_others(tmp_path, blocks, form):
    assert read(tmp_path, SITE, *blocks, form=form).equals(read(tmp_path, SITE, HOURLY))


@pytest.mark.parametrize(
    ("blocks", "message"),
    [
        ((SITE, CURRENT, DAILY), "must have hourly rows, and none have"),
        ((SITE, CURRENT, HOURLY.replace("11.0", "warm")), "line 9: .*'warm'"),
        ((SITE, HOURLY.replace("°C", "undefined")), "the unit 'undefined'"),
        ((SITE, HOURLY + "Unexpected error while streaming data: timeout"), "error.*timeout"),
        (('{"error": true, "reason": "Limit exceeded"}',), "error.*Limit exceeded"),
    ],
)
def test_faults_are_named(tmp_path, blocks, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, *blocks)


def test_a_variable_that_the_weather_model_lacks_is_missing(tmp_path):
    table = "time,temperature_2m (°C),wind_gusts_10m (undefined)\n2023-09-01T01:00,10.0,NaN\n"
    reply = {
        "utc_offset_seconds": 3600,
        "hourly_units": {"temperature_2m": "°C", "wind_gusts_10m": "undefined"},
        "hourly": {"time": ["2023-09-01T01:00"], "temperature_2m": [10], "wind_gusts_10m": [None]},
    }
    for weather in (read(tmp_path, SITE, table), read(tmp_path, json.dumps(reply))):
        assert weather["temperature"].tolist() == [283.15]
        assert weather["wind_gusts"].isna().all()
