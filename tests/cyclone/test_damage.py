import cv2
import numpy as np
import pytest

from skyfold.cyclone.damage import count_damage, grey_damage, repaired
from skyfold.cyclone.frames import read_grey
from skyfold.cyclone.units import NO_DATA, to_counts, to_kelvin
from skyfold.demo.clouds import simulate_clouds
from skyfold.demo.storms import write_probe

SCALES = {"measured": (298.1, 0.455), "first": (302.0, 122 / 255)}
Y, X = np.mgrid[:366, :366]
LINES = {
    "row": Y == 183,
    "five rows": abs(Y - 181) < 3,
    "column": X == 183,
    "part of a row": (Y == 183) & (abs(X - 183) < 60),
    "slanted": abs(Y - 183 - 0.03 * (X - 183)) < 0.5,
    "every eighth row": Y % 8 == 7,
    "cross": (Y == 183) | (X == 183),
}
AREAS = {
    "wedge": X + 0.3 * Y > 340,
    "band": abs(Y - 120) < 10,
    "half": Y > 200,
    "block": (abs(X - 183) < 15) & (abs(Y - 183) < 15),
}


def storm(knots=130, seed=0, shape=(366, 366)):
    return simulate_clouds(knots, shape, np.random.default_rng(seed))


def drawn(kelvin, scale="measured"):
    black, step = SCALES[scale]
    return ((black - kelvin) / step).round().clip(0, 255).astype(np.uint8)


def as_jpeg(grey):
    return cv2.imdecode(cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, 75])[1], 0)


def spoiled(levels, where, value):
    noise = np.random.default_rng(1).integers(1, 256, levels.shape)
    return np.where(where, noise if isinstance(value, str) else value, levels).astype(np.uint8)


def real_frame(real_data, name):
    return read_grey(next((real_data / "nasa").glob(f"*/{name}.jpg")))


@pytest.mark.parametrize("scale", SCALES)
def test_simulated_storms_are_clean(scale):
    for seed, knots in enumerate(range(20, 180, 10)):
        kelvin = storm(knots, seed)
        assert grey_damage(as_jpeg(drawn(kelvin, scale))) is None
        assert count_damage(to_counts(kelvin)) is None


def test_the_probe_is_clean(tmp_path):
    write_probe(tmp_path / "probe.csv", colour=False)
    assert [grey_damage(read_grey(path)) for path in tmp_path.glob("*.jpg")] == [None, None]


@pytest.mark.parametrize("offset", [6, -22], ids=["black sea", "white tops"])
def test_clipped_temperatures_are_not_damage(offset):
    grey = as_jpeg(drawn(storm() + offset))
    assert np.isin(grey, (0, 255)).sum() > 1000
    assert grey_damage(grey) is None


def test_a_pinhole_eye_is_not_a_speck():
    kelvin = storm(50)
    kelvin[183, 183] = 285
    assert count_damage(to_counts(kelvin)) is None


@pytest.mark.parametrize("value", [0, 255, 128, "noise"])
@pytest.mark.parametrize("line", LINES)
def test_lines_are_found(line, value):
    clean = drawn(storm())
    broken = spoiled(clean, LINES[line], value)
    found = grey_damage(as_jpeg(broken))
    assert found[cv2.absdiff(clean, broken) > 50].mean() > 0.85
    assert found[~LINES[line]].mean() < 0.05


@pytest.mark.parametrize("value", [0, 255, "noise"])
@pytest.mark.parametrize("area", AREAS)
def test_areas_are_found(area, value):
    found = grey_damage(as_jpeg(spoiled(drawn(storm() - 4), AREAS[area], value)))
    assert found[AREAS[area]].mean() > 0.9
    assert found[~AREAS[area]].mean() < 0.03


def test_speckle_is_found():
    specks = np.random.default_rng(0).random(X.shape) < 0.005
    clean = drawn(storm())
    broken = spoiled(clean, specks, np.where(clean > 128, 0, 255))
    assert grey_damage(as_jpeg(broken))[specks].mean() > 0.95


def test_streaks_beside_a_blank_are_found():
    grey = drawn(storm())
    grey[:, 260:] = grey[:, 259:260]
    grey[:, 300:] = 255
    found = grey_damage(as_jpeg(grey))
    assert found[:, 266:].all()
    assert not found[:, :245].any()


@pytest.mark.parametrize("value", [0, 255])
def test_a_blank_frame_is_all_damage(value):
    assert grey_damage(np.full((366, 366), value, np.uint8)).all()


@pytest.mark.parametrize("shape", [(120, 150), (301, 301), (456, 640)])
def test_a_false_line_is_found_in_a_map_of_any_size(shape):
    counts = to_counts(storm(shape=shape))
    counts[:, :20] = NO_DATA
    assert count_damage(counts) is None
    counts[shape[0] // 2, 20:] = 255
    found = count_damage(counts)
    assert found[shape[0] // 2, 22:].all()
    assert found.sum() < 2 * shape[1]


def test_a_calibration_strip_is_found():
    counts = to_counts(storm())
    counts[280:] = NO_DATA
    counts[310:340] = 130 - 10 * (X[0] // 60)
    assert np.array_equal(count_damage(counts), (Y >= 310) & (Y < 340))


@pytest.mark.parametrize("line", LINES)
def test_an_eye_survives_a_line(line):
    kelvin = storm()
    broken = as_jpeg(spoiled(drawn(kelvin), LINES[line], 255))
    mended = to_kelvin(repaired(to_counts(298.1 - 0.455 * broken), grey_damage(broken)))
    core = np.s_[168:198, 168:198]
    assert not np.isnan(mended).any()
    assert np.abs(mended - kelvin)[core].mean() < 2.5
    assert mended[core].max() == pytest.approx(kelvin[core].max(), abs=5)


def test_only_small_gaps_are_filled():
    clean = to_counts(storm())
    counts = spoiled(clean, AREAS["band"] | (Y == 0) | (Y == 300), NO_DATA)
    counts.flags.writeable = False
    mended = repaired(counts, None)
    assert np.array_equal(mended == NO_DATA, AREAS["band"])
    assert np.array_equal(mended[counts != NO_DATA], clean[counts != NO_DATA])


def test_real_wedges_and_streaks(real_data):
    for name, beside in (("ipa_005", (0, 0.02)), ("woc_000", (0.07, 0.14))):
        grey = real_frame(real_data, name)
        found = grey_damage(grey)
        assert found[grey == 255].mean() > 0.999
        assert beside[0] < found.mean() - np.mean(grey >= 250) < beside[1]


@pytest.mark.parametrize("name", ["psz_375", "vye_018", "blq_230", "gic_424", "ztb_127", "ing_070"])
def test_real_fibres_clear_sea_and_cold_tops_are_clean(real_data, name):
    assert grey_damage(real_frame(real_data, name)) is None


def test_a_real_slanted_line(real_data):
    grey = real_frame(real_data, "xjo_119")
    mended = repaired(grey.clip(1), grey_damage(grey))
    assert mended.min() > NO_DATA
    assert np.sum(grey > 250) > 500 > 50 > np.sum(mended > 250)
