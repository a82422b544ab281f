import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from benchmarks import cyclone_baseline as baseline
from skyfold.cyclone import (
    Camera,
    cloud_area_features,
    coldness_map,
    dvorak_features,
    reference_palette,
)
from skyfold.cyclone.cloud_area import LEVELS, RADII
from skyfold.cyclone.units import COLDEST
from skyfold.demo.clouds import simulate_clouds
from skyfold.demo.drawing import draw_mcidas


def as_float(coldness):
    return (coldness / COLDEST).astype(np.float32)


def test_real_frames_give_the_features_of_the_plain_method(real_jpeg):
    expected = baseline.read_coldness(real_jpeg, baseline.colour_cube(real_jpeg))
    coldness = coldness_map(real_jpeg, Camera(True, reference_palette(real_jpeg)))
    assert np.mean(np.abs(as_float(coldness) - expected) > 1e-6) < 1e-4
    assert dvorak_features(coldness) == pytest.approx(baseline.four_features(expected), abs=1e-5)


@settings(max_examples=12)
@given(st.integers(20, 160), st.floats(0.3, 2.5), st.integers(-130, 130), st.integers(0, 99))
def test_any_storm_gives_the_features_of_the_plain_method(knots, size, shift, seed):
    kelvin = simulate_clouds(knots, (300, 340), np.random.default_rng(seed), size=size)
    coldness = np.roll((310 - kelvin) * 4, shift, (0, 1)).clip(0, COLDEST).astype(np.uint16)
    expected = baseline.four_features(as_float(coldness))
    assert dvorak_features(coldness) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("level", [0, COLDEST])
def test_a_blank_map_has_no_eye(level):
    coldness = np.full((366, 366), level, np.uint16)
    assert dvorak_features(coldness)["eye_score"] == pytest.approx(0, abs=1e-6)
    assert set(cloud_area_features(coldness).values()) == {level / COLDEST}


def test_cloud_areas_are_shares_of_discs_around_the_centre(frame):
    coldness = np.roll(coldness_map(frame, Camera(True)), -140, axis=0)
    row, column = baseline.centre(as_float(coldness))
    distance = np.hypot(*np.ogrid[-row : 455 - row, -column : 640 - column])
    assert cloud_area_features(coldness) == pytest.approx(
        {
            f"area_{colour}_r{radius}": np.mean(as_float(coldness)[distance <= radius] > level)
            for radius in RADII
            for colour, level in LEVELS.items()
        }
    )


def test_grey_and_colour_frames_share_one_scale(hurricane, tmp_path):
    brightness = (302 - hurricane[:366, :366]) * 255 / (302 - 180)
    Image.fromarray(brightness.round().astype(np.uint8)).save(tmp_path / "grey.png")
    draw_mcidas(hurricane, overlay=False).save(tmp_path / "colour.png")
    grey = coldness_map(tmp_path / "grey.png", Camera(False))
    colour = coldness_map(tmp_path / "colour.png", Camera(True))[:366, :366]
    assert np.median(np.abs(as_float(grey) - as_float(colour))) < 0.015
