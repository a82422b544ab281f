"""Typed shorthands for OpenCV's square-window filters on 8-bit planes."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

cv2.setNumThreads(0)

Plane = NDArray[np.uint8]
Mask = NDArray[np.bool_]


def highest(plane: NDArray[Any], side: int) -> NDArray[Any]:
    """The maximum over a square around each pixel; a mask grows."""
    return _morph(plane, cv2.MORPH_DILATE, side)


def opened(plane: NDArray[Any], side: int) -> NDArray[Any]:
    """Without peaks narrower than `side`."""
    return _morph(plane, cv2.MORPH_OPEN, side)


def closed(plane: NDArray[Any], side: int) -> NDArray[Any]:
    """Without dips narrower than `side`."""
    return _morph(plane, cv2.MORPH_CLOSE, side)


def mean(plane: Plane, side: int) -> Plane:
    """The mean over a square around each pixel."""
    return np.asarray(cv2.blur(plane, (side, side)), np.uint8)


def share(mask: Mask, side: int) -> Plane:
    """The percentage of a square around each pixel that the mask covers."""
    return mean(mask.view(np.uint8) * np.uint8(100), side)


def _morph(plane: NDArray[Any], operation: int, side: int) -> NDArray[Any]:
    square = np.ones((side, side), np.uint8)
    levels = plane.view(np.uint8) if plane.dtype == bool else plane
    return cv2.morphologyEx(levels, operation, square).view(plane.dtype)
