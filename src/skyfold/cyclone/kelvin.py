"""Frames as brightness temperatures."""

import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.frames import Camera, FramePath, read_grey
from skyfold.cyclone.mcidas import SCENE_ROWS, read_scene_and_bar
from skyfold.cyclone.units import GREY_COUNTS, to_kelvin
from skyfold.cyclone.unmixing import counts_from_colours


def brightness_temperature(path: FramePath) -> NDArray[np.float32]:
    """A colour-enhanced frame in kelvin, without banner or overlay; NaN where it has no data."""
    return to_kelvin(counts_from_colours(*read_scene_and_bar(path)))


def kelvin_map(path: FramePath, camera: Camera) -> NDArray[np.uint8]:
    """Counts for `to_kelvin` at 4 km a pixel: 456 × 640 if colour, 366 × 366 if grey."""
    if not camera.colour:
        return np.asarray(GREY_COUNTS.take(read_grey(path)))
    counts = counts_from_colours(*read_scene_and_bar(path))[:SCENE_ROWS]
    return np.pad(counts, ((0, SCENE_ROWS - len(counts)), (0, 0)))
