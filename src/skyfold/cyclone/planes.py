"""Typed shorthands for OpenCV's square-window filters on 8-bit planes."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

cv2.setNumThreads(0)
# glibc keeps spare heap of up to twice the largest block yet freed. With less than this, a frame's
# temporaries go back to the system each time, and faulting them in again takes a third of the time.
np.empty(16 << 20, np.uint8)

Plane = NDArray[np.uint8]
Mask = NDArray[np.bool_]


def split(pixels: NDArray[np.uint8]) -> list[Plane]:
    """One contiguous plane for each channel."""
    # OpenCV splits a crop five times as fast if it is copied first.
    return [np.asarray(plane, np.uint8) for plane in cv2.split(np.ascontiguousarray(pixels))]


def highest(plane: NDArray[Any], side: int) -> NDArray[Any]:
    """The maximum over a square around each pixel; a mask grows."""
    return _morph(plane, cv2.MORPH_DILATE, side)


def opened(plane: NDArray[Any], side: int) -> NDArray[Any]:
    """Without peaks narrower than `side`."""
    return _morph(_morph(plane, cv2.MORPH_ERODE, side), cv2.MORPH_DILATE, side, mirrored=True)


def closed(plane: NDArray[Any], side: int) -> NDArray[Any]:
    """Without dips narrower than `side`."""
    return _morph(highest(plane, side), cv2.MORPH_ERODE, side, mirrored=True)


def mean(plane: Plane, side: int) -> Plane:
    """The mean over a square around each pixel."""
    return np.asarray(cv2.blur(plane, (side, side)), np.uint8)


def share(mask: Mask, side: int) -> Plane:
    """The percentage of a square around each pixel that the mask covers."""
    return mean(mask.view(np.uint8) * np.uint8(100), side)


def box(mask: Mask, margin: int) -> tuple[slice, slice]:
    """The rows and columns that hold the mask and a margin around it."""
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return (
        slice(max(top - margin, 0), top + height + margin),
        slice(max(left - margin, 0), left + width + margin),
    )


def _morph(plane: NDArray[Any], operation: int, side: int, mirrored: bool = False) -> NDArray[Any]:
    # An even square is off centre, so a second pass must lean the other way.
    anchor = ((side - mirrored) // 2,) * 2
    square = np.ones((side, side), np.uint8)
    levels = plane.view(np.uint8) if plane.dtype == bool else plane
    return cv2.morphologyEx(levels, operation, square, anchor=anchor).view(plane.dtype)
