"""The 20 published cloud-area features: shares of cold cloud in discs around the centre."""

import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.convection import DEEP, densest_convection
from skyfold.cyclone.units import COLDEST

RADII = (20, 40, 80, 140)
LEVELS = {"white": 0.6, "cyan": 0.685, "blue": DEEP, "green": 0.842, "red": 0.895}
"""Coldness at which each colour of the bar begins."""

_REACH = RADII[-1]
_DISTANCE = np.hypot(*np.ogrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1])
_BIN_OFFSETS = (np.searchsorted(RADII, _DISTANCE) * (COLDEST + 1)).astype(np.uint16)
_FIRST_ABOVE = [int(level * COLDEST) + 1 for level in LEVELS.values()]
_NAMES = [f"area_{colour}_r{radius}" for radius in RADII for colour in LEVELS]


def cloud_area_features(coldness: NDArray[np.uint16]) -> dict[str, float]:
    """For each radius in pixels and each colour, the share of the disc that is colder."""
    row, column = densest_convection(coldness)
    top, left = max(row - _REACH, 0), max(column - _REACH, 0)
    patch = coldness[top : row + _REACH + 1, left : column + _REACH + 1]
    offsets = _BIN_OFFSETS[top - row + _REACH :, left - column + _REACH :]
    bins = patch + offsets[: patch.shape[0], : patch.shape[1]]
    counts = np.bincount(bins.ravel(), minlength=(len(RADII) + 1) * (COLDEST + 1))
    discs = counts.reshape(-1, COLDEST + 1)[: len(RADII)].cumsum(axis=0)
    at_least = discs[:, ::-1].cumsum(axis=1)[:, ::-1]
    shares = at_least[:, _FIRST_ABOVE] / at_least[:, :1]
    return dict(zip(_NAMES, shares.ravel().tolist(), strict=True))


PHRASES = {
    "area_{colour}_r{radius}": (
        "Cloud at least as cold as {colour} on the colour bar, within {radius} pixels",
        "share",
    ),
}
"""Each column in plain words, and its unit."""
