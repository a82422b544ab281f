import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from skyfold.cyclone import Camera, kelvin_map, locate, structure_features
from skyfold.cyclone.units import to_counts
from skyfold.demo.clouds import simulate_clouds
from skyfold.demo.drawing import draw_grey

ROWS, COLUMNS = np.ogrid[:366, :366]


def disc(x, y, radius):
    return np.exp(-((np.hypot(COLUMNS - x, ROWS - y) / radius) ** 4))


def simulated(knots, seed=0):
    return simulate_clouds(knots, (366, 366), np.random.default_rng(seed))


@given(st.integers(160, 206), st.integers(160, 206), st.floats(1.3, 12))
def test_eyes_of_any_size_are_found_and_measured(x, y, radius):
    counts = to_counts(295 - 95 * disc(x, y, 50) + 80 * disc(x, y, radius))
    centre = locate(counts)
    assert (centre.x, centre.y) == pytest.approx((x, y), abs=1)
    assert centre.eye_radius == pytest.approx(0.91 * radius, abs=1)
    features = structure_features(counts)
    assert features["eye_kelvin"] == pytest.approx(280, abs=5)
    assert features["closed_ring_chill"] == pytest.approx(100, abs=5)


def test_unrelated_convection_does_not_draw_the_centre():
    storm, cluster = 75 * disc(190, 175, 25), 105 * disc(290, 260, 60)
    centre = locate(to_counts(295 - np.maximum(storm, cluster)))
    assert centre == pytest.approx((190, 175, 0), abs=4)


def test_a_sheared_storm_is_centred_on_its_low_cloud_rings():
    rings = 287 + 5 * np.cos(np.hypot(COLUMNS - 175, ROWS - 190) / 2)
    centre = locate(to_counts(np.minimum(rings, 295 - 95 * disc(225, 175, 32))))
    assert centre == pytest.approx((175, 190, 0), abs=4)


def test_a_stronger_storm_is_better_organised():
    weak, strong = (structure_features(to_counts(simulated(knots))) for knots in (30, 140))
    assert (weak["eye_seen"], strong["eye_seen"]) == (0, 1)
    for name in ("eye_contrast", "closed50_width_km", "band50_turns"):
        assert strong[name] > weak[name]
    for name in ("deviation_variance_145_200km", "ring_texture_145_200km", "wave1_116_220km"):
        assert strong[name] < weak[name]


def test_a_larger_copy_gives_the_same_features(tmp_path):
    image = draw_grey(simulated(120))
    image.save(tmp_path / "small.png")
    image.resize((1093, 1093), Image.Resampling.BICUBIC).convert("RGB").save(
        tmp_path / "large.jpg", quality=95
    )
    small, large = (
        structure_features(kelvin_map(tmp_path / name, Camera(False)))
        for name in ("small.png", "large.jpg")
    )
    assert large == pytest.approx(small, rel=0.1, abs=0.5)


@pytest.mark.parametrize("kelvin", [np.nan, 180, 300, "half missing"])
def test_any_map_gives_the_same_finite_features(kelvin):
    storm = simulated(100)
    other = (
        np.where(COLUMNS < 183, np.nan, storm) if kelvin == "half missing" else storm * 0 + kelvin
    )
    features = structure_features(to_counts(other))
    assert list(features) == list(structure_features(to_counts(storm)))
    assert np.isfinite(list(features.values())).all()


def test_patricia_has_a_pinhole_eye_and_jerry_none(real_gif, real_jpeg):
    for path in (real_gif, real_jpeg):
        centre = locate(kelvin_map(path, Camera(True, side=None)))
        if real_gif.name.startswith("2015"):
            assert centre == pytest.approx((321.5, 214, 2.5), abs=1.5)
        else:
            assert (centre.x, centre.y) == pytest.approx((298, 236), abs=12)
            assert centre.eye_radius == 0
