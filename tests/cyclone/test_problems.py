import cv2
import numpy as np
import pytest

from skyfold.cyclone.damage import grey_damage, repaired
from skyfold.cyclone.frames import read_grey
from skyfold.cyclone.problems import EMPTY, NO_CLOUD, NO_CORE, NOT_INFRARED, problem_of
from skyfold.cyclone.units import NO_DATA, to_counts
from skyfold.demo.clouds import simulate_clouds
from skyfold.demo.storms import write_probe

SHAPE = (289, 289)
Y, X = np.indices(SHAPE)


def storm(knots=110, seed=0, shape=SHAPE, size=1.0):
    return simulate_clouds(knots, shape, np.random.default_rng(seed), size=size)


def noise(blur):
    values = cv2.GaussianBlur(np.random.default_rng(0).normal(size=SHAPE), (0, 0), blur)
    return values / values.std()


def text():
    page = np.full(SHAPE, 230, np.uint8)
    for row in range(20, 289, 25):
        cv2.putText(page, "Service unavailable, try later", (5, row), 0, 0.6, 20, 2)
    return 298.1 - 0.455 * page


def on_grid(grey):
    counts = repaired(to_counts(298.1 - 0.455 * grey), grey_damage(grey))
    return np.pad(cv2.resize(counts, (265, 279), interpolation=cv2.INTER_NEAREST), ((5,), (12,)))


@pytest.mark.parametrize("shape", [SHAPE, (366, 366), (456, 640), (150, 150)])
def test_simulated_storms_pass(shape):
    for seed, knots in enumerate(range(20, 180, 10)):
        assert problem_of(to_counts(storm(knots, seed, shape))) == ""


@pytest.mark.parametrize(("black", "step"), [(298.1, 0.455), (302.0, 122 / 255)])
def test_the_probe_passes(tmp_path, black, step):
    write_probe(tmp_path / "probe.csv", colour=False)
    maps = [to_counts(black - step * read_grey(path)) for path in tmp_path.glob("*.jpg")]
    assert [problem_of(counts) for counts in maps] == ["", ""]


def test_a_huge_cold_shield_passes():
    assert problem_of(to_counts(storm(170, size=2.0))) == ""


def test_a_swirl_of_low_cloud_passes():
    assert problem_of(to_counts(296 + 0.3 * (storm(20) - 296))) == ""


@pytest.mark.parametrize(
    ("gap", "problem"),
    [
        (X + 0.3 * Y > 240, ""),
        ((X < 30) | (Y < 30), ""),
        (abs(Y - 90) < 15, ""),
        (abs(Y - 144) < 6, NO_CORE),
        (np.hypot(X - 144, Y - 144) < 12, NO_CORE),
        (X > 140, NO_CORE),
        (X > 10, EMPTY),
        (X >= 0, EMPTY),
    ],
)
def test_gaps_matter_in_the_core(gap, problem):
    assert problem_of(np.where(gap, np.uint8(NO_DATA), to_counts(storm()))) == problem


def test_a_tiny_map_is_empty():
    assert problem_of(np.full((3, 400), 100, np.uint8)) == EMPTY


@pytest.mark.parametrize(
    "kelvin",
    [
        np.full(SHAPE, 296.0),
        294 + noise(2),
        296 + 0.1 * (storm() - 296),
        np.where(X > 150, 320, 297) + noise(2),
        np.where(X + Y < 90, 220, 296) + noise(2),
    ],
    ids=["flat", "sea", "faded", "hot coast", "far cloud"],
)
def test_clear_sky_has_no_cloud_system(kelvin):
    assert problem_of(to_counts(kelvin)) == NO_CLOUD


@pytest.mark.parametrize(
    "kelvin",
    [
        *(245 + 20 * noise(blur) for blur in (0.3, 2, 6, 15)),
        np.full(SHAPE, 240.0),
        np.full(SHAPE, 190.0),
        298 - 0.4 * X,
        text(),
        480 - storm(),
    ],
    ids=["noise", "soft", "blurred", "blobs", "grey", "cold", "gradient", "text", "inverted"],
)
def test_other_pictures_are_not_infrared(kelvin):
    assert problem_of(to_counts(kelvin)) == NOT_INFRARED


def test_real_frames_pass_unless_inverted(real_data):
    frames = [read_grey(path) for path in sorted((real_data / "nasa").glob("*/*.jpg"))[7::50]]
    assert {problem_of(on_grid(grey)) for grey in frames} == {""}
    assert np.mean([problem_of(on_grid(255 - grey)) != "" for grey in frames]) > 0.9
