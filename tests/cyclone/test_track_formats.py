import gzip

import numpy as np
import pandas as pd
import pytest

from skyfold.cyclone.tracks import read_storm_tracks
from skyfold.errors import InputError

START = pd.Timestamp("2030-12-31").timestamp()
TABLE = """\
storm,time,lat,lon,wind
Alfa,2030-12-31 06:00,15.6S,179.4W,88
Alfa,2030-12-31 00:00,-15,179.4,44
Bravo,2030-12-31 00:00,10,200,0
"""
DECK = """\
SH, 05, 2030123100,   , BEST,   0, 150S, 1794E,  45,  990, TS,  34
SH, 05, 2030123106,   , BEST,   0, 156S, 1794W,  55,  985, TS,  34
SH, 05, 2030123106,   , BEST,   0, 156S, 1794W,  55,  985, TS,  50
SH, 05, 2030123106, 30, BEST,   0, 157S, 1793W,  60
"""
IBTRACS = """\
SID,BASIN,NAME,ISO_TIME,LAT,LON,TRACK_TYPE,USA_ATCF_ID,USA_WIND,TOKYO_WIND,CMA_WIND
 , , , ,degrees_north,degrees_east, , ,kts,kts,kts
A,NA,ALFA:BRAVO,2030-12-31 00:00:00,10,140,main,WP012030,100,80,90
A,NA,ALFA:BRAVO,2030-12-31 03:00:00,10,141,main,WP012030, ,80,90
B,WP,NOT_NAMED,2030-12-31 00:00:00,20,140,main, , ,44,90
C,WP,NOT_NAMED,2030-12-31 00:00:00,30,140,main, , , ,90
D,WP,NOT_NAMED,2030-12-31 00:00:00,10,140,spur-other, , , ,90
E,WP,NOT_NAMED,2030-12-32 00:00:00,10,140,main, , , ,90
"""


def hours(*values):
    return START + np.array(values) * 3600


@pytest.fixture
def read(tmp_path):
    def call(text, name="track.csv"):
        (tmp_path / name).write_text(text)
        return read_storm_tracks(tmp_path / name)

    return call


def test_positions_cross_the_date_line_and_go_on_for_six_hours(read):
    alfa, bravo = read(TABLE)
    lats, lons = alfa.position(hours(-0.1, 1, 4, 12, 12.1, np.nan))
    np.testing.assert_allclose(lats, [np.nan, -15.1, -15.4, -16.2, np.nan, np.nan])
    np.testing.assert_allclose(lons, [np.nan, 179.6, -179.8, -178.2, np.nan, np.nan])
    np.testing.assert_array_equal(alfa.interpolated(hours(3, 7)), [66, np.nan])
    np.testing.assert_array_equal(bravo.position(hours(0, 3, 4))[1], [-160, -160, np.nan])
    assert np.isnan(bravo.winds).all()


def test_a_long_gap_is_not_bridged(read):
    alfa, _ = read(TABLE + "Alfa,2031-01-02 06:00,-20,-170,50\n")
    times = hours(6, 7, 53, 54)
    np.testing.assert_array_equal(alfa.interpolated(times), [88, np.nan, np.nan, 50])
    np.testing.assert_array_equal(alfa.position(times)[0], [-15.6, np.nan, np.nan, -20])


@pytest.mark.parametrize(
    ("storm", "column", "wind"),
    [
        ("Alfa", "wind", 88),
        ("Alfa", "wind_10min", 100),
        ("203017", "wind", 100),
        ("203017.0", "wind", 100),
        ("203017", "wind_1min", 88),
        ("100001", "wind", 88),
    ],
)
def test_ten_minute_winds_are_converted(read, storm, column, wind):
    [track] = read(f"storm,time,lat,lon,pressure,{column}\n{storm},2030-12-31,9,130,950,88\n")
    assert track.winds == pytest.approx([wind])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE.replace(",88", ",999"), "line 2: this wind cannot be in knots"),
        (TABLE.replace(",88", ",strong"), "line 2: wind is 'strong'"),
        (TABLE.replace(",88", ",210").replace(",0\n", ",250\n"), "table's winds.* divide km/h"),
        (TABLE.replace(",88", ",3").replace(",44", ",1"), "are they categories"),
        (TABLE.replace("wind", "wind_kmh"), "call 'wind_kmh' wind if"),
    ],
)
def test_winds_that_are_not_knots_are_refused_but_leave_the_positions(read, text, message):
    alfa, _ = read(text)
    assert alfa.position(hours(0))[0] == [-15]
    with pytest.raises(InputError, match=message):
        alfa.interpolated(hours(0))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE.replace("-15,179.4", "179.4,-15"), "line 3: latitude 179.4"),
        (TABLE.replace("06:00", "00:00"), "line 3: Alfa has another fix .* line 2"),
        (TABLE.replace("06:00", "six"), "line 2: time is"),
        (TABLE.replace("lon", "x"), "no column 'lon'"),
        ("Some notes\n", "A track is HURDAT2"),
        (DECK.replace("BEST", "OFCL"), "not an a-deck"),
        (DECK[:-2], "line 4: not a fix"),
    ],
)
def test_a_flaw_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)[0].position(hours(0))


def test_a_deck_has_one_fix_for_each_time_and_a_southern_season(read):
    first, second = read(DECK + DECK.replace("2030", "2031"), "joined.dat")
    assert (first.storm, second.storm) == ("SH052031", "SH052032")
    assert first.times.tolist() == hours(0, 6, 6.5).tolist()
    assert (first.lats[1], first.lons[1], first.winds[1]) == (-15.6, -179.4, 55)
    assert read(DECK, "bsh052030.dat")[0].storm == "SH052030"


def test_an_ibtracs_storm_takes_its_winds_from_one_agency(read):
    american, japanese, chinese, damaged = read(IBTRACS)
    np.testing.assert_array_equal(american.winds, [100, np.nan])
    assert japanese.winds == pytest.approx([50])
    assert np.isnan(chinese.winds).all()
    assert "line 8: ISO_TIME" in damaged.flaw
    assert all(map(american.is_called, ["a", "Bravo", "2030wp01"]))
    assert not any(map(japanese.is_called, ["NOT_NAMED", ""]))


def test_a_folder_joins_its_tracks_and_passes_over_other_files(tmp_path):
    (tmp_path / "README").write_text("Tracks\n")
    with pytest.raises(InputError, match="no file in this folder is a track"):
        read_storm_tracks(tmp_path)
    (tmp_path / "bsh052031.dat.gz").write_bytes(gzip.compress(DECK.encode()))
    (tmp_path / "table.csv").write_text(TABLE)
    pd.read_csv(tmp_path / "table.csv").to_parquet(tmp_path / "table.parquet")
    found = {track.storm: len(track.times) for track in read_storm_tracks(tmp_path)}
    assert found == {"SH052031": 3, "Alfa": 2, "Bravo": 1}


@pytest.mark.parametrize(
    ("folder", "names", "peak"),
    [
        ("best-track", ["AL142018", "2018al14", "michael"], 140),
        ("best-track", ["EP202015", "Patricia"], 185),
        ("best-track", ["2024138S09053", "Ialy", "SH242024"], None),
        ("digital-typhoon", ["200717"], None),
    ],
)
def test_real_tracks_answer_to_their_names(real_data, folder, names, peak):
    tracks = read_storm_tracks(real_data / folder)
    assert not any(track.flaw or track.wind_flaw for track in tracks)
    [track] = [track for track in tracks if all(map(track.is_called, names))]
    assert track.storm == names[0]
    assert peak is None or track.winds.max() == pytest.approx(peak, abs=5)
