"""The one grid of all sources: storm-centred, north up, in equal kilometres, turning one way."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import cv2
import numpy as np

from skyfold.cyclone.field import Field
from skyfold.cyclone.planes import Plane
from skyfold.cyclone.units import KM_PER_PIXEL, NO_DATA, to_counts

SIDE = 261
"""Pixels, to 520 km each way. It is odd, so that the storm's position is the middle pixel."""
KM_PER_DEGREE = 111.2
TYPICAL_LATITUDE = 18.0
"""Stands in for an unknown one. From 5° to 30°, distances across are then within 10%."""

_WARMEST = int(to_counts(298.0))
"""Grey frames show nothing warmer, so hot land must look alike in every source."""
_BANDS_KM = (100, 500)
_LOW_CLOUD = int(to_counts(270.0))


def on_grid(counts: Plane, km_across: float, km_down: float, side: int) -> Plane:
    """A map whose pixels have this size, on the grid about its middle."""
    steps = np.array([KM_PER_PIXEL / km_across, KM_PER_PIXEL / km_down])
    start = (np.array(counts.shape[::-1]) - 1 - steps * (side - 1)) / 2
    to_source, flags = np.c_[np.diag(steps), start], cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    is_whole = start.min() >= 0 and counts.min() != NO_DATA
    return resampled(
        counts, lambda m: cv2.warpAffine(m, to_source, (side, side), flags=flags), is_whole
    )


def resampled(counts: Plane, sample: Callable[[Any], Any], is_whole: bool = False) -> Plane:
    """A map through a linear interpolation. Beside a gap or beyond its edge is no data."""
    values = np.maximum(sample(counts), np.uint8(_WARMEST))
    if not is_whole:
        values *= sample(cv2.threshold(counts, NO_DATA, 255, cv2.THRESH_BINARY)[1]) >= 254
    return np.asarray(values, np.uint8)


def km_per_degree_east(lat: float | None) -> float:
    """At this latitude, or at a typical one."""
    return KM_PER_DEGREE * math.cos(math.radians(TYPICAL_LATITUDE if lat is None else lat))


def as_northern(kelvin_map: Plane, lat: float | None) -> Plane:
    """A southern storm is turned over. Without a latitude, its bands tell which way it turns."""
    southern = _turning(kelvin_map) > 0 if lat is None else lat < 0
    return np.ascontiguousarray(kelvin_map[::-1]) if southern else kelvin_map


def _turning(kelvin_map: Plane) -> float:
    """Negative if the outer bands spiral inwards anticlockwise. Lines of low cloud show it best."""
    half = cv2.pyrDown(kelvin_map.astype(np.float32))
    cosine, sine = _band_weights(len(half))
    dx, dy = (cv2.Sobel(half, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    across, down = dx * dx, dy * dy
    # The sine of twice the angle between the gradient and the radius.
    pitch = (2 * dx * dy * cosine - (across - down) * sine) / (across + down + np.float32(0.4))
    if kelvin_map.min() == NO_DATA:
        pitch *= cv2.erode(kelvin_map[::2, ::2].copy(), np.ones((5, 5), np.uint8)) != NO_DATA
    return float(pitch.sum() + 2 * np.vdot(pitch, half < _LOW_CLOUD))


@cache
def _band_weights(side: int) -> tuple[Field, Field]:
    x = (np.arange(side) - (side - 1) / 2) * 2 * KM_PER_PIXEL
    radius, turn = np.hypot(x, x[:, None]), 2 * np.arctan2(x[:, None], x)
    weight = ((radius > _BANDS_KM[0]) & (radius < _BANDS_KM[1])) / (radius + 1)
    return (weight * np.cos(turn)).astype(np.float32), (weight * np.sin(turn)).astype(np.float32)
