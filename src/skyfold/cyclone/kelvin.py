"""Frames as brightness temperatures."""

import math
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.damage import count_damage, grey_damage, repaired
from skyfold.cyclone.frames import (
    GREY_SIDE,
    Camera,
    FramePath,
    UnjudgeableError,
    colour_pixels,
    decode,
    grey_pixels,
    is_coloured,
    read_grey,
)
from skyfold.cyclone.grid import KM_PER_DEGREE, as_northern, km_per_degree_east, on_grid
from skyfold.cyclone.mcidas import SCENE_ROWS, read_scene_and_bar, scene_and_bar
from skyfold.cyclone.planes import Plane
from skyfold.cyclone.problems import NOT_INFRARED
from skyfold.cyclone.units import KM_PER_PIXEL, to_counts, to_kelvin
from skyfold.cyclone.unmixing import counts_from_colours

_NO_BAR = f"{NOT_INFRARED}, or no McIDAS colour bar"
_GREY_DEGREES = 10 / GREY_SIDE
_COLOUR_DEGREES = 10 / 278
"""Of longitude, a pixel. The product's Mercator pixels are as high as they are wide."""


def brightness_temperature(path: FramePath) -> NDArray[np.float32]:
    """A colour-enhanced frame in kelvin, without banner or overlay; NaN where it has no data."""
    return to_kelvin(counts_from_colours(*read_scene_and_bar(path)))


def kelvin_map(path: FramePath, camera: Camera, lat: float | None = None) -> Plane:
    """Counts for `to_kelvin` on the camera's grid, with damage mended or masked.

    Grey and colour frames are told apart, since on the grid they are alike.
    """
    if not camera.side:
        if camera.colour:
            return _colour_counts(*read_scene_and_bar(path), None)
        return _grey_counts(read_grey(path), camera)
    image, across = decode(path), km_per_degree_east(lat)
    if found := image.mode != "L" and scene_and_bar(colour_pixels(image)):
        across = down = across * _COLOUR_DEGREES
        counts = _colour_counts(*found, camera.side * KM_PER_PIXEL / across)
    elif is_coloured(image) or (camera.colour and image.width != image.height):
        # Without its bar, a weak storm's colour frame is grey too, on another scale.
        raise UnjudgeableError(path, _NO_BAR)
    else:
        across, down = across * _GREY_DEGREES, KM_PER_DEGREE * _GREY_DEGREES
        counts = _grey_counts(grey_pixels(image), camera)
    return as_northern(on_grid(counts, across, down, camera.side), lat)


def _grey_counts(grey: Plane, camera: Camera) -> Plane:
    counts = np.asarray(cv2.LUT(grey, _grey_scale(*camera.grey_kelvin)), np.uint8)
    return repaired(counts, grey_damage(grey))


def _colour_counts(scene: Plane, bar: Plane, pixels: float | None) -> Plane:
    """The whole scene, or a square of at least this side about its middle."""
    height, width = SCENE_ROWS, scene.shape[1]
    top, left = (max(0, n // 2 - math.ceil((pixels or width) / 2) - 1) for n in (height, width))
    counts = counts_from_colours(scene, bar, np.s_[top : height - top, left : width - left])
    counts = np.pad(counts, ((0, height - 2 * top - len(counts)), (0, 0)))
    return repaired(counts, count_damage(counts)) if pixels else counts


@cache
def _grey_scale(black: float, white: float) -> Plane:
    return to_counts(np.linspace(black, white, 256))
