import numpy as np
import pandas as pd
import pytest

from skyfold.cyclone.tracks import is_track, read_storm_tracks
from skyfold.errors import InputError

TRACK = """\
EP012030,               ALFA,      4,
20300601, 0600,  , TS, 15.0N, 100.0W,  40, 1000,    0
20300601, 1200,  , TS, 15.5N, 101.0W, -99, -999,    0
20300601, 1800,  , HU, 16.0N, 102.0W,  80,  980,    0
20300602, 0000, L, HU, 16.5N, 103.0W, 100,  960,    0
"""


def seconds(*times):
    return np.array([pd.Timestamp(time).timestamp() for time in times])


def read(tmp_path, text):
    path = tmp_path / "track.txt"
    path.write_bytes(text.encode())
    assert is_track(path)
    return read_storm_tracks(path)[0]


@pytest.fixture(scope="module")
def real(real_data):
    path = real_data / "best-track" / "hurdat2-beryl-milton.txt"
    return {track.storm: track for track in read_storm_tracks(path)}


def test_miltons_daily_maxima_are_the_published_ones(real):
    times = seconds("2024-10-05 14:11", "2024-10-06 23:59", "2024-10-07 00:00")
    assert real["AL142024"].daily_maximum(times).tolist() == [35, 70, 155]


def test_beryls_daily_maxima_are_the_contests_labels_from_the_third_day_on(real):
    days = pd.date_range("2024-06-28 19:10", periods=5)
    labels = np.array([35, 65, 115, 130, 145])
    assert (labels - real["AL022024"].daily_maximum(seconds(*days))).tolist() == [5, 5, 0, 0, 0]


def test_interpolation_uses_fixes_between_the_synoptic_hours(real):
    times = seconds("2024-10-07 09:00", "2024-10-07 19:00", "2024-10-07 22:00")
    assert real["AL142024"].interpolated(times).tolist() == [105, 152.5, 150]


@pytest.mark.parametrize(
    "text",
    [
        TRACK,
        "\ufeffA title\r\n\r\n" + TRACK.replace("\n", "\r\n"),
        TRACK.replace(" 0600", "600").replace(" 0000", "0").replace(",", ";"),
        TRACK + "EP022030, BROKEN, 9,\n20300701, 0600, , TS, 15.0N 100.0W\n",
    ],
    ids=["plain", "windows", "spreadsheet", "flaw-in-another-storm"],
)
def test_unknown_winds_are_bridged_and_the_track_is_not_extended(tmp_path, text):
    times = seconds("2030-06-01 05:59", "2030-06-01 12:00", "2030-06-02", "2030-06-02 00:01")
    winds = read(tmp_path, text).interpolated(times)
    np.testing.assert_array_equal(winds, [np.nan, 60, 100, np.nan])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TRACK[: TRACK.index("20300602")], "line 1: 3 line.* cut short"),
        (TRACK[: TRACK.index("100,  960") + 2], "line 5: not a fix"),
        (TRACK.replace(" 1800,  ,", " 1800,"), "line 4: not a fix"),
        (TRACK.replace("20300602", "20300632"), "line 5: not a fix"),
        (TRACK.replace("20300602", "20300601"), "line 5: .* not later"),
        (TRACK + TRACK, "line 6: EP012030 has a second entry"),
    ],
)
def test_a_damaged_entry_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_a_damaged_storm_does_harm_only_when_it_is_used(tmp_path):
    path = tmp_path / "track.txt"
    path.write_text(TRACK + TRACK.replace("2030", "2031").replace("16.0N,", "16.0N"))
    _, damaged = read_storm_tracks(path)
    assert np.isnan(damaged.position(seconds("2030-06-01 12:00"))).all()
    for use in (damaged.position, damaged.interpolated, damaged.daily_maximum):
        with pytest.raises(InputError, match="line 9: not a fix"):
            use(seconds("2031-06-01 12:00"))
    assert np.ravel(damaged.readable_position(seconds("2031-06-01 12:00"))).tolist() == [15.5, -101]
