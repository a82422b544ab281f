"""A kelvin map in the form that the centre fix and the features work on."""

import cv2
import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.units import NO_DATA, to_kelvin

cv2.setNumThreads(0)

Field = NDArray[np.float32]

SEA_KELVIN = 300.0
_CHILL = np.nan_to_num(SEA_KELVIN - to_kelvin(np.arange(256))).clip(0).astype(np.float32)
_COARSE = 8


def chill_field(kelvin_map: NDArray[np.uint8]) -> Field:
    """Kelvin below a tropical sea, with gaps filled from their surroundings."""
    chill = np.asarray(cv2.LUT(kelvin_map, _CHILL), np.float32)
    if kelvin_map.min() == NO_DATA:
        known = kelvin_map != NO_DATA
        size = (chill.shape[1] // _COARSE, chill.shape[0] // _COARSE)
        total, weight = (
            cv2.GaussianBlur(cv2.resize(layer, size, interpolation=cv2.INTER_LINEAR), (0, 0), 2)
            for layer in (chill, known.astype(np.float32))
        )
        np.copyto(chill, cv2.resize(total / (weight + 1e-4), chill.shape[::-1]), where=~known)
    return chill


def window(field: Field, x: float, y: float, reach: int) -> Field:
    """The square of `2 * reach + 1` pixels around a point, its edge repeated beyond the field."""
    return np.asarray(cv2.getRectSubPix(field, (2 * reach + 1,) * 2, (x, y)), np.float32)
