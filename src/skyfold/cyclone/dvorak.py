"""The four published features: a warm eye inside a closed ring of cold cloud."""

import cv2
import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.convection import densest_convection
from skyfold.cyclone.units import COLDEST

cv2.setNumThreads(0)

_SEARCH, _RING_REACH, _BLUR_REACH, _OVERCAST = 55, 12, 4, 40
_HALF = _SEARCH + _RING_REACH
_SIDE = 2 * _HALF + 1

_DISTANCE = np.hypot(*np.ogrid[-_RING_REACH : _RING_REACH + 1, -_RING_REACH : _RING_REACH + 1])
_RING = ((_DISTANCE >= 5) & (_DISTANCE <= _RING_REACH)).astype(np.uint8)
_RING_OFFSETS = np.ravel_multi_index(np.nonzero(_RING), (_SIDE, _SIDE))
_RANK = len(_RING_OFFSETS) // 10

# A block of more than _RANK pixels within the ring caps its tenth percentile at the block's
# maximum. Each block is paired with the places where it fits.
_BLOCKS = [
    (block, cv2.erode(_RING, block, borderValue=0))
    for block in (np.ones(shape, np.uint8) for shape in ((5, 8), (8, 5)))
]
_BATCH = 96


def dvorak_features(coldness: NDArray[np.uint16]) -> dict[str, float]:
    """Eye contrast, eyewall and eye coldness, and mean coldness of the central overcast."""
    window = _smoothed_window(coldness, *densest_convection(coldness))
    eye, eyewall = _best_eye(window)
    overcast = slice(_HALF - _OVERCAST, _HALF + _OVERCAST + 1)
    return {
        "eye_score": eyewall - eye,
        "eyewall_q10": eyewall,
        "eye_c": eye,
        "cdo_mean": float(window[overcast, overcast].mean()),
    }


def _smoothed_window(coldness: NDArray[np.uint16], row: int, column: int) -> NDArray[np.float32]:
    reach = _HALF + _BLUR_REACH
    top, left = max(row - reach, 0), max(column - reach, 0)
    patch = coldness[top : row + reach + 1, left : column + reach + 1] / np.float32(COLDEST)
    size = 2 * _BLUR_REACH + 1
    smooth = cv2.GaussianBlur(patch, (size, size), 1, borderType=cv2.BORDER_REFLECT)
    steps = np.arange(-_HALF, _HALF + 1)
    window = smooth.take(row - top + steps, 0, mode="clip")
    return np.asarray(window.take(column - left + steps, 1, mode="clip"), np.float32)


def _best_eye(window: NDArray[np.float32]) -> tuple[float, float]:
    """Coldness of the best eye and of its ring. Only pixels that could still win are ranked."""
    searched = (slice(_RING_REACH, -_RING_REACH),) * 2
    caps = [cv2.erode(cv2.dilate(window, block), places)[searched] for block, places in _BLOCKS]
    eyes = window[searched].ravel()
    bounds = np.minimum(*caps).ravel() - eyes
    rings = np.full_like(eyes, -np.inf)
    batch = bounds.argpartition(-_BATCH)[-_BATCH:]
    while batch.size:
        corners = batch + batch // (2 * _SEARCH + 1) * 2 * _RING_REACH
        values = window.take(corners[:, None] + _RING_OFFSETS)
        values.partition(_RANK, axis=1)
        rings[batch] = values[:, _RANK]
        bounds[batch] = -np.inf
        scores = rings - eyes
        best = scores.argmax()
        batch = np.flatnonzero(bounds >= scores[best])
        if batch.size > 2 * _BATCH:
            batch = batch[bounds[batch].argpartition(-2 * _BATCH)[-2 * _BATCH :]]
    return float(eyes[best]), float(rings[best])


PHRASES = {
    "eye_score": ("Coldness of the eyewall less that of the eye", "share of the colour bar"),
    "eyewall_q10": ("Coldness of the eyewall's warm side", "share of the colour bar"),
    "eye_c": ("Coldness of the eye", "share of the colour bar"),
    "cdo_mean": ("Mean coldness of the central overcast", "share of the colour bar"),
}
"""Each column in plain words, and its unit."""
