"""Finding the pixels of a frame that are no data, and filling the small gaps that they leave."""

import cv2
import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.units import NO_DATA

Levels = NDArray[np.uint8]
Mask = NDArray[np.bool_]

_WHITE = 252
_WIDEST_FILLED = 7


def grey_damage(grey: Levels) -> Mask | None:
    """The pixels of a grey frame that are no data, or None if it is clean."""
    white = grey >= _WHITE
    if np.count_nonzero(white) < 30:
        return None
    return np.asarray(cv2.dilate(white.view(np.uint8), np.ones((3, 3), np.uint8)) > 0)


def count_damage(counts: Levels) -> Mask | None:
    """The pixels of a kelvin map that hold false values, or None if it has none."""
    return grey_damage(counts)


def repaired(counts: Levels, damaged: Mask | None) -> Levels:
    """A kelvin map without its damaged pixels: small gaps are filled, large ones are NO_DATA."""
    if damaged is not None:
        counts = np.where(damaged, np.uint8(NO_DATA), counts)
    gaps = (counts == NO_DATA).view(np.uint8)
    large = cv2.morphologyEx(gaps, cv2.MORPH_OPEN, np.ones((_WIDEST_FILLED + 2,) * 2, np.uint8))
    filled = cv2.inpaint(counts, gaps - large, 2, cv2.INPAINT_NS)
    return np.asarray(filled, np.uint8)
