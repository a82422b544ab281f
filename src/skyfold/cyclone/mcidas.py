"""The McIDAS infrared product: its colours and its banner."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.frames import COLOUR_WIDTH, FramePath, read_colour
from skyfold.errors import InputError

SCENE_ROWS = 456
BAR_ROWS = 12


class Ramp(NamedTuple):
    """A run of brightness counts over which the colour changes linearly."""

    first: int
    last: int
    start: tuple[int, int, int]
    end: tuple[int, int, int]


WARM_GREY = Ramp(41, 175, (0, 0, 0), (255, 255, 255))
CYAN = Ramp(176, 195, (170, 255, 255), (84, 84, 84))
BLUE = Ramp(196, 205, (0, 0, 100), (0, 0, 254))
GREEN = Ramp(206, 215, (0, 100, 0), (0, 254, 0))
RED = Ramp(216, 225, (100, 0, 0), (254, 0, 0))
YELLOW = Ramp(226, 235, (255, 255, 0), (79, 79, 80))
COLD_GREY = Ramp(236, 245, (255, 255, 255), (79, 79, 79))
NAVY = Ramp(246, 255, (0, 0, 50), (0, 0, 50))
RAMPS = (WARM_GREY, CYAN, BLUE, GREEN, RED, YELLOW, COLD_GREY, NAVY)

GRID_COLOUR = (0, 255, 255)
COAST_COLOUR = (255, 255, 0)
LATITUDE_COLOUR = (255, 0, 0)
LONGITUDE_COLOUR = (0, 255, 0)


def _colours() -> NDArray[np.uint8]:
    colours = np.zeros((256, 3), np.uint8)
    for first, last, start, end in RAMPS:
        colours[first : last + 1] = np.linspace(start, end, last - first + 1).round()
    return colours


COLOURS = _colours()
"""RGB of each brightness count."""

BAR_COUNTS = np.minimum(np.arange(COLOUR_WIDTH) / 2.51 + 1.5, 255).astype(int)
BAR = COLOURS[BAR_COUNTS]
"""RGB of each column of the colour bar."""

_PROBES = slice(110, 614, 6)
_SEARCHED_ROWS = 64
_MAX_MISFIT = 30


def read_scene_and_bar(path: FramePath) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """The RGBX pixels above a frame's colour bar, and those of the bar."""
    if found := scene_and_bar(read_colour(path)):
        return found
    raise InputError(f"{path}: no McIDAS infrared colour bar at the foot of the image")


def scene_and_bar(pixels: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], NDArray[np.uint8]] | None:
    """The same of `colour_pixels`, if they have a bar."""
    foot = pixels[-_SEARCHED_ROWS:, _PROBES, :3].astype(np.int16)
    # The cap keeps labels printed over the bar from outweighing the rest of a row.
    red, green, blue = np.minimum(np.abs(foot - BAR[_PROBES]), 100).transpose(2, 0, 1)
    errors = (red + green + blue) / 3
    coloured = BAR_COUNTS[_PROBES] >= BLUE.first
    misfit = np.maximum(errors[:, coloured].mean(axis=1), errors[:, ~coloured].mean(axis=1))
    misfit = np.convolve(misfit, np.full(BAR_ROWS, 1 / BAR_ROWS), "valid")
    if misfit.min() > _MAX_MISFIT:
        return None
    top = len(pixels) - _SEARCHED_ROWS + int(misfit.argmin())
    return pixels[:top], pixels[top : top + BAR_ROWS]
