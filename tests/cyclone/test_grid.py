"""Every source on one grid."""

import numpy as np
import pytest
from PIL import Image

from skyfold.cyclone import Camera, kelvin_map, locate, structure_features, to_kelvin
from skyfold.cyclone.units import KM_PER_PIXEL, to_counts
from skyfold.demo.clouds import simulate_clouds
from skyfold.demo.drawing import draw_grey, draw_mcidas


def ringed_storm(shape, km_across, km_down):
    """An eye of 60 km radius, 80 km east of the middle."""
    y, x = (np.arange(n) - (n - 1) / 2 for n in shape)
    radius = np.hypot(x * km_across - 80, y[:, None] * km_down)
    return 295 - 90 * np.exp(-((radius / 260) ** 4)) + 80 / (1 + np.exp((radius - 60) / 3))


@pytest.mark.parametrize("lat", [5, 18, 35])
def test_grey_and_colour_frames_of_one_storm_give_one_map_in_true_kilometres(tmp_path, lat):
    east = np.cos(np.radians(lat))
    draw_grey(ringed_storm((366, 366), 3.04 * east, 3.04)).save(tmp_path / "grey.png")
    draw_mcidas(ringed_storm((456, 640), 4 * east, 4 * east)).save(tmp_path / "colour.png")
    maps = [kelvin_map(tmp_path / name, Camera(False), lat) for name in ("grey.png", "colour.png")]
    assert np.nanmedian(np.abs(to_kelvin(maps[0]) - to_kelvin(maps[1]))) <= 1
    for each in maps:
        x, y, radius = np.multiply(locate(each), KM_PER_PIXEL)
        assert (x, y, radius) == pytest.approx((600, 520, 60), abs=6)


@pytest.mark.parametrize("frame", ["psz_200", "ojv_050", "vxf_120"])
def test_a_mirrored_storm_is_turned_back_by_its_bands_or_its_latitude(real_data, tmp_path, frame):
    path = real_data / "nasa" / "train" / f"{frame}.jpg"
    Image.open(path).transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(tmp_path / "south.png")
    north = kelvin_map(path, Camera(False), 18).astype(int)
    for lat in (None, -18):
        assert np.abs(kelvin_map(tmp_path / "south.png", Camera(False), lat) - north).max() <= 2


def test_a_large_gap_does_not_pass_for_smooth_cloud():
    counts = to_counts(simulate_clouds(120, (261, 261), np.random.default_rng(0)))
    whole = structure_features(counts)
    counts[:, 175:] = 0
    cut = structure_features(counts)
    assert cut["ring_texture_280_400km"] == pytest.approx(whole["ring_texture_280_400km"], abs=0.2)
