import cv2
import numpy as np
import pytest
from PIL import Image

from skyfold.cyclone import brightness_temperature, locate, to_kelvin
from skyfold.cyclone.mcidas import read_scene_and_bar
from skyfold.cyclone.units import to_counts
from skyfold.cyclone.unmixing import counts_from_colours
from skyfold.demo.drawing import draw_mcidas

RADIUS = np.hypot(*np.ogrid[-228:228, -320:320])


def truth_of(gif):
    """Kelvin from palette indices, which rise along the bar; the lowest are overlay and black."""
    indices = np.asarray(Image.open(gif))
    bar, columns = indices[456:468], np.indices((12, 640))[1]
    known = np.unique(bar[bar > 12])
    counts = np.interp(indices[:456], known, [columns[bar == i].mean() / 2.5 for i in known])
    kelvin = np.where(counts <= 176, 330 - counts / 2, 418 - counts)
    return np.where(indices[:456] > 12, kelvin, np.nan), indices[:456]


@pytest.fixture
def read_back(tmp_path):
    def draw_and_read(kelvin, suffix="jpg"):
        draw_mcidas(kelvin).save(tmp_path / f"frame.{suffix}", quality=90, compress_level=1)
        return brightness_temperature(tmp_path / f"frame.{suffix}")

    return draw_and_read


def overcast(top):
    return 295 + (top - 295) * np.exp(-((RADIUS / 70) ** 2))


def test_counts_and_kelvin_are_inverses():
    np.testing.assert_array_equal(to_counts(to_kelvin(np.arange(256))), np.arange(256))
    np.testing.assert_array_equal(to_kelvin([0, 60, 176, 200]), [np.nan, 300, 242, 218])


def test_real_gifs_are_read_within_a_kelvin(real_gif):
    truth, indices = truth_of(real_gif)
    kelvin = brightness_temperature(real_gif)
    assert np.abs(kelvin - truth)[indices > 12].max() <= 1
    assert np.isnan(kelvin[indices == 11]).mean() > 0.999


def test_real_jpeg_copies_have_few_gross_errors(real_gif, real_jpeg):
    truth, indices = truth_of(real_gif)
    kelvin = brightness_temperature(real_jpeg)
    wrong = ~(np.abs(kelvin - truth) <= 10)
    assert wrong[truth < 243.15].mean() < 0.05
    assert wrong[truth >= 243.15].mean() < 0.01
    assert np.isnan(kelvin[indices == 11]).mean() > 0.99


@pytest.mark.parametrize("window", [np.s_[63:393, 155:485], np.s_[:200, -250:], np.s_[300:999, :]])
def test_a_window_matches_that_part_of_the_whole(real_gif, real_jpeg, window):
    for path in (real_gif, real_jpeg):
        scene, bar = read_scene_and_bar(path)
        part, whole = counts_from_colours(scene, bar, window), counts_from_colours(scene, bar)
        assert part.shape == whole[window].shape
        assert np.mean(part != whole[window]) < 0.001


@pytest.mark.parametrize("rows", [np.s_[::2], np.s_[500:600]])
def test_a_strided_or_empty_window_is_refused(real_jpeg, rows):
    with pytest.raises(ValueError, match="adjacent pixels"):
        counts_from_colours(*read_scene_and_bar(real_jpeg), (rows, slice(None)))


@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_the_overlay_is_painted_out(hurricane, read_back, suffix):
    plain, inked = (np.asarray(draw_mcidas(hurricane, overlay=on))[:456] for on in (False, True))
    errors = np.abs(read_back(hurricane, suffix) - hurricane)
    assert np.mean(errors[(plain != inked).any(axis=2)] < 10) > 0.95


@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_grey_tops_beyond_yellow_are_cold(read_back, suffix):
    kelvin = overcast(178)
    assert np.abs(read_back(kelvin, suffix) - kelvin)[RADIUS < 17].max() < 10


@pytest.mark.parametrize(
    ("suffix", "top", "rim"),
    [("png", top, rim) for top in (181, 189, 207) for rim in (True, False)]
    + [("jpg", top, True) for top in (189, 197, 201, 207)]
    + [("jpg", 197, False)],
)
def test_an_eye_three_pixels_wide_survives(read_back, suffix, top, rim):
    opening = np.exp(-((RADIUS / 2.1) ** 4)) if rim else RADIUS < 1.5
    kelvin = overcast(top) * (1 - opening) + 275 * opening
    read = read_back(kelvin, suffix)
    assert read[RADIUS < 1.5].max() > 255
    assert read[(RADIUS > 5) & (RADIUS < 20)].max() < 225


@pytest.mark.parametrize("top", [192, 202, 212, 222])
def test_ragged_borders_between_colours_make_no_false_eye(read_back, top):
    grain = cv2.GaussianBlur(np.random.default_rng(top).normal(0, 4, RADIUS.shape), (0, 0), 1)
    assert locate(to_counts(read_back(overcast(top - 2) + grain))).eye_radius == 0


def test_black_areas_have_no_data(hurricane, read_back):
    kelvin = hurricane.copy()
    kelvin[:, :100] = np.nan
    missing = np.isnan(read_back(kelvin))
    assert missing[:, :98].mean() > 0.995
    assert not missing[:, 103:].any()
