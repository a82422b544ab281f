import struct

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from radar.made_tracks import flight, hex_line, raw_table, read_raw

from skyfold.radar import TrackError, Tracks, base_features, decode_tracks, trajectory_features
from skyfold.radar.motion import Motion

POINTS = [(6.8, 53.4, 10, -20), (6.801, 53.401, 12, -21), (6.802, 53.402, 15, -25.5)]
LINE, TIMES = hex_line(POINTS), "[0.0, 1.5, 3.0]"


def packed(points, order="<", kind=0xE0000002, srid=(4326,)):
    """Hex that Shapely would not write."""
    header = struct.pack(f"{order}B{2 + len(srid)}I", order == "<", kind, *srid, len(points))
    return (header + np.array(points, f"{order}f8").tobytes()).hex()


def coordinates(tracks):
    return np.column_stack([tracks.lon, tracks.lat, tracks.alt, tracks.rcs])


def test_real_tracks_give_the_published_statistics(real_data):
    tracks = decode_tracks(read_raw(real_data / "aicup" / "two_raw_tracks.csv"))
    expected = pd.read_parquet(real_data / "aicup" / "track_features.parquet").head(2)
    found = base_features(tracks).join(trajectory_features(tracks))
    names = ["n_points", "duration", "lon_mean", "lat_mean", "alt_mean", "alt_std"]
    names += ["rcs_mean", "rcs_std", "rcs_min", "rcs_max", "rcs_range"]
    np.testing.assert_allclose(found[names], expected[names], rtol=1e-6)
    np.testing.assert_allclose(tracks.points.range(tracks.alt), expected["alt_range"])
    motion = Motion(tracks)
    np.testing.assert_allclose(motion.steps.sum(motion.distance), expected["total_dist"], rtol=1e-4)


point = st.tuples(st.floats(-180, 180), st.floats(-90, 90), st.floats(-9, 9e3), st.floats(-60, 30))
encoding = st.sampled_from(
    [{}, {"byte_order": 0}, {"include_srid": False}, {"flavor": "iso", "include_srid": False}]
)


@given(st.lists(st.tuples(st.lists(point, min_size=2, max_size=5), encoding), min_size=1))
def test_reads_what_shapely_writes(lines):
    written = [hex_line(points, **options) for points, options in lines]
    tracks = decode_tracks(raw_table(written, [str([*range(len(p))]) for p, _ in lines]))
    assert tracks.points.counts.tolist() == [len(points) for points, _ in lines]
    np.testing.assert_array_equal(coordinates(tracks), np.vstack([points for points, _ in lines]))


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(
    ("kind", "srid"), [(0xE0000002, [4326]), (0xC0000002, []), (3002, []), (0x20000BBA, [4326])]
)
def test_lines_of_one_point_among_others(order, kind, srid):
    lines = [POINTS[:1], POINTS, POINTS[1:2], POINTS[2:], POINTS[:2], POINTS[:1]]
    written = [packed(points, order, kind, srid) for points in lines]
    tracks = decode_tracks(raw_table(written, [str([*range(len(p))]) for p in lines]))
    assert tracks.points.counts.tolist() == [1, 3, 1, 1, 2, 1]
    np.testing.assert_array_equal(coordinates(tracks), np.vstack(lines))


def test_text_and_lines_without_rcs_among_others():
    lines = {
        "LINESTRING ZM (6 53 10 -20, 7 54 12 -21)": [(6, 53, 10, -20), (7, 54, 12, -21)],
        "SRID=4326;linestring(6 53 10 -20)": [(6, 53, 10, -20)],
        "LINESTRING Z (6 53 10)": [(6, 53, 10, np.nan)],
        packed([(6, 53, 10)], ">", 1002, []): [(6, 53, 10, np.nan)],
        hex_line(POINTS[:2], output_dimension=3): [(*p[:3], np.nan) for p in POINTS[:2]],
        LINE: POINTS,
    }
    tracks = decode_tracks(raw_table([*lines], [str([*range(len(p))]) for p in lines.values()]))
    np.testing.assert_array_equal(coordinates(tracks), np.vstack([*lines.values()]))


@pytest.mark.parametrize("line", [LINE.lower(), "\\x" + LINE.lower(), "0x" + LINE, f" {LINE}\n"])
def test_spellings_of_hex(line):
    tracks = decode_tracks(raw_table([LINE, line], [TIMES] * 2))
    np.testing.assert_array_equal(coordinates(tracks), POINTS * 2)


@pytest.mark.parametrize(
    "times",
    [
        "[0,1.5,3]",
        "{0,1.5,3}",
        "(0, 1.5, 3,)",
        "[0.  1.5\n 3. ]",
        "0;1.5;3",
        "['0', '1.5', '3e0']",
        "array([0. , 1.5, 3. ])",
        "c(0, 1.5, 3)",
        "[np.float64(0.0), np.float64(1.5), np.float64(3.0)]",
    ],
)
def test_spellings_of_seconds(times):
    assert decode_tracks(raw_table([LINE] * 2, [TIMES, times])).seconds.tolist() == [0, 1.5, 3] * 2


@pytest.mark.parametrize(
    ("line", "times", "cause"),
    [
        (None, TIMES, "trajectory is empty"),
        (LINE[:-1], TIMES, "hexadecimal"),
        (LINE[:-2] + "ZZ", TIMES, "hexadecimal"),
        ("0102", TIMES, "too short"),
        ("07" + LINE[2:], TIMES, "not EWKB"),
        (LINE[:-16], TIMES, "cut short.* 101 bytes"),
        (LINE[:-128], "[0]", "cut short"),
        (LINE[:18] + "FFFFFFFF" + LINE[26:], TIMES, "cut short"),
        (LINE + "0000", TIMES, "2 bytes after its last point"),
        (LINE + LINE[-64:], TIMES, "32 bytes after its last point"),
        (hex_line(POINTS, include_srid=False) + "00" * 4, TIMES, "4 bytes after its last point"),
        (packed(POINTS[:1]) + "00", "[0]", "damaged"),
        (packed(POINTS[:1], srid=[28992]), "[0]", "SRID 28992"),
        (packed(POINTS, srid=[0]), TIMES, "SRID 0"),
        (packed(POINTS, kind=3008, srid=[]), TIMES, "not a LineString"),
        (packed([(1, 2, 3)] * 3, kind=2002, srid=[]), TIMES, "lacks Z"),
        (packed([(np.nan, 53, 0, 0)] * 3), TIMES, "longitude nan"),
        (LINE[:18] + "00000000", "[]", "no points"),
        (hex_line(POINTS, output_dimension=2), TIMES, "lacks Z"),
        ("LINESTRING (6 53, 7 53, 8 53)", TIMES, "lacks Z"),
        ("LINESTRING Z (6 53 1, 7 53", TIMES, "WKT"),
        ("LINESTRING Z EMPTY", TIMES, "WKT"),
        ("POINT Z (6 53 1)", "[0]", "WKT"),
        ("SRID=28992;LINESTRING Z (6 53 1)", "[0]", "SRID 28992"),
        (shapely.Point(1, 2).wkb_hex, TIMES, "not a LineString"),
        (LINE.replace("E6100000", "40710000", 1), TIMES, "SRID 28992"),
        (hex_line([(6, 91, 0, 0), *POINTS[1:]]), TIMES, "latitude 91"),
        (hex_line([*POINTS[1:], (6, 53, 0, np.nan)]), TIMES, "RCS nan"),
        (LINE, None, "trajectory_time is empty"),
        (LINE, "[0, 1]", "2 times for 3 points"),
        (LINE, "[0, 2, 1]", "backwards, from 2 to 1"),
        (LINE, "[0, 1, inf]", "holds inf"),
        (LINE, "[zero, 1, 2]", "'zero'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_names_its_row_and_cause(line, times, cause):
    with pytest.raises(TrackError, match=cause) as caught:
        decode_tracks(raw_table([LINE, LINE, line, LINE], [TIMES, TIMES, times, TIMES]).iloc[1:])
    assert caught.value.position == 1


def test_a_fault_deep_in_a_shard():
    with pytest.raises(TrackError) as caught:
        decode_tracks(raw_table([LINE] * 1500, [TIMES] * 1499 + ["[1]"]))
    assert caught.value.position == 1499


def test_refuses_too_many_points():
    with pytest.raises(TrackError, match="limit is 100,000"):
        flight(np.arange(100_001), 0, 0)


def test_too_many_points_are_refused_before_decoding(monkeypatch):
    assert flight(np.arange(100_000), 0, 0).points.counts.tolist() == [100_000]
    monkeypatch.delattr(shapely, "from_wkb")
    with pytest.raises(TrackError, match="100,001 points") as caught:
        decode_tracks(raw_table([LINE, packed(np.zeros((100_001, 4)))], [TIMES] * 2))
    assert caught.value.position == 1


def test_deeply_nested_collections_do_not_crash():
    with pytest.raises(TrackError, match="not a LineString"):
        decode_tracks(raw_table(["010700000001000000" * 200_000 + LINE], [TIMES]))


def test_no_tracks():
    tracks = decode_tracks(raw_table([LINE], [TIMES]).head(0))
    assert trajectory_features(Tracks.from_arrow(tracks.to_arrow())).shape == (0, 33)


def test_arrow_round_trip_of_any_slice(simulated):
    table = simulated.to_arrow()
    restored = Tracks.from_arrow(pa.concat_tables([table[5:9], table[9:20]]))
    assert restored.to_arrow() == table[5:20]
    pd.testing.assert_frame_equal(restored.rows(), simulated.slice(5, 20).rows())
