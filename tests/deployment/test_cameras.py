import numpy as np
import pandas as pd
import pytest
from deployment.flights import LAT, LON, flights
from hypothesis import given
from hypothesis import strategies as st

from skyfold.errors import InputError
from skyfold.radar.camera_matching import match_detections, track_labels
from skyfold.radar.camera_tolerances import Tolerances
from skyfold.radar.site_files import read_detections

# Due north of the camera and 45° up after 10 s; north-east and 35.3° up after 20 s.
CROSSING = [(0, -200, 200, 210), (20, 200, 200, 210)]
HEADER = "camera_lon,camera_lat,camera_alt,time,bearing,elevation,class,confidence\n"


def match(tracks, *looks, lon=LON, **limits):
    usual = {"time": 10, "bearing": 0, "elevation": 45, "class": "Geese", "confidence": 0.9}
    camera = {"camera_lon": lon, "camera_lat": LAT, "camera_alt": 10}
    detections = pd.DataFrame([camera | usual | look for look in looks])
    return match_detections(tracks, detections, Tolerances(**limits))


@pytest.mark.parametrize(
    ("look", "outcome"),
    [
        ({}, "used"),
        ({"bearing": 359}, "used"),
        ({"time": 11.9}, "used"),
        ({"time": 21.5, "bearing": 45, "elevation": 35.3}, "used"),
        ({"time": 23, "bearing": 45, "elevation": 35.3}, "no_track"),
        ({"time": 14}, "no_track"),
        ({"bearing": 180}, "no_track"),
        ({"elevation": 48}, "used"),
        ({"elevation": 49}, "no_track"),
        ({"confidence": 0.4}, "low_confidence"),
    ],
)
def test_a_detection_must_fit_in_time_and_direction(look, outcome):
    assert match(flights(CROSSING), look)["outcome"].item() == outcome


def test_a_track_out_of_range_is_not_matched():
    assert match(flights(CROSSING), {}, range_m=250)["outcome"].item() == "no_track"


def test_two_tracks_on_one_line_of_sight_are_left_out():
    behind = [(0, -200, 400, 410), (20, 200, 400, 410)]
    matched = match(flights(CROSSING, behind), {})
    assert matched[["outcome", "candidates"]].iloc[0].tolist() == ["ambiguous", 2]
    assert track_labels(matched).empty


def test_a_label_needs_detections_that_agree():
    tracks, duck = flights(CROSSING), {"class": "Ducks"}
    assert match(tracks, {}, duck)["outcome"].tolist() == ["conflicting"] * 2
    outvoted = match(tracks, duck, {}, {}, {})
    assert outvoted["outcome"].tolist() == ["conflicting", "used", "used", "used"]
    assert track_labels(outvoted).to_dict() == {"a": "Geese"}


@given(st.floats(0, 360), st.floats(5, 80), st.sampled_from([LON, 179.9999, -70.0]))
def test_the_right_track_is_found_in_any_direction(bearing, elevation, lon):
    across, up = np.radians([bearing, elevation])
    east, north = 500 * np.cos(up) * np.sin(across), 500 * np.cos(up) * np.cos(across)
    alt = 10 + 500 * np.sin(up)
    hovering, opposite = ([(t, s * east, s * north, alt) for t in (0, 20)] for s in (1, -1))
    tracks = flights(hovering, opposite, hovering, start=[-100, 0, 0], lon=lon)
    look = {"bearing": bearing, "elevation": elevation}
    assert match(tracks, look, lon=lon, pointing_deg=0.05, position_m=0)["track_id"].item() == "c"


def test_classes_are_respelled_and_renamed(tmp_path):
    row = "6.8,53.45,10,2024-05-01T12:00:00+02:00,10,5,{},90%\n"
    (tmp_path / "d.csv").write_text(HEADER + row.format("birds_of_prey") + row.format("KESTREL"))
    found = read_detections(tmp_path / "d.csv", ["Birds of Prey"], {"Kestrel": "Birds of Prey"})
    assert found["class"].tolist() == ["Birds of Prey"] * 2
    assert found[["time", "confidence"]].iloc[0].tolist() == [1714557600, 0.9]


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("10,5,Gull,0.9", "unknown class 'Gull'; did you mean 'Gulls'"),
        ("10,95,Gulls,0.9", "elevation is 95; expected -90 to 90"),
        ("10,5,Gulls,90", "confidence is 90; expected 0 to 1"),
        (",5,Gulls,0.9", "column 'bearing' is blank"),
    ],
)
def test_a_bad_detection_is_named_by_its_line(ending, message, tmp_path):
    (tmp_path / "d.csv").write_text(f"{HEADER}6.8,53.45,10,2024-05-01 10:00:00,{ending}\n")
    with pytest.raises(InputError, match=f"d.csv, line 2: {message}"):
        read_detections(tmp_path / "d.csv", ["Gulls"], {})
