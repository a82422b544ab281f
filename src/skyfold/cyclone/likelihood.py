"""Tables of the likeliest count for a JPEG pixel, given its colour and its surroundings.

JPEG keeps luma but smears chroma. So chroma and the surroundings only choose the ramp of the
palette, and luma alone gives the place on it.
"""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone import mcidas
from skyfold.cyclone.planes import Plane
from skyfold.cyclone.units import to_kelvin

# Tops beyond yellow are grey like warm cloud; only the region around them tells them apart.
_RAMPS = mcidas.RAMPS[: mcidas.RAMPS.index(mcidas.COLD_GREY)]
_PALETTE = cv2.cvtColor(mcidas.COLOURS[None], cv2.COLOR_RGB2YCrCb)[0].astype(np.float32)
_CHROMAS = np.array(
    [28, 58, 80, 96, 107, 115, 121, 126, 130, 135, 141, 149, 160, 176, 198, 228], "f4"
)
_SURROUNDINGS = np.array(
    [80, 100, 120, 140, 155, 165, 172, 178, 184, 190, 195, 200, 206, 212, 220, 228]
)
_LUMA_NOISE = 6
_CHROMA_NOISE, _CHROMA_SMEAR = 9, 0.2
_TAIL = 1.5
_YELLOW_RARITY = 2
_CYAN_RARITY = 0.1
_SMOOTHNESS, _SMOOTHNESS_POWER = 2.5, 0.75


def _nearest(levels: NDArray[np.floating] | NDArray[np.integer]) -> Plane:
    return np.asarray(np.abs(np.arange(256)[:, None] - levels).argmin(axis=1), np.uint8)


_CHROMA_LEVEL, _SURROUNDINGS_LEVEL = _nearest(_CHROMAS), _nearest(_SURROUNDINGS)


def along(ramp: mcidas.Ramp) -> Plane:
    """For each luma, the count of the ramp that comes nearest."""
    return _nearest(_PALETTE[ramp.first : ramp.last + 1, 0]) + np.uint8(ramp.first)


class Colours:
    """A scene's pixels, ready to be looked up."""

    def __init__(self, luma: Plane, red: Plane, blue: Plane) -> None:
        chroma = cv2.LUT(red, 16 * _CHROMA_LEVEL) | cv2.LUT(blue, _CHROMA_LEVEL)  # type: ignore[operator]
        zeros = np.zeros_like(luma)
        self._bytes = [chroma, zeros, luma, zeros]

    def likeliest(self, surroundings: Plane | None = None) -> Plane:
        """Counts by colour alone, or also by nearness to the counts in `surroundings`."""
        cells = self._bytes
        if surroundings is not None:
            cells = [*cells[:3], cv2.LUT(surroundings, _SURROUNDINGS_LEVEL + 1)]
        # The four bytes of a pixel are its column and row in the table.
        places = cv2.merge(cells).view("<i2")
        return np.asarray(cv2.remap(_table(), places, None, cv2.INTER_NEAREST), np.uint8)


@cache
def _table() -> Plane:
    """Counts by surroundings (none first) and luma down the rows, and by chroma across."""
    counts = np.array([along(ramp) for ramp in _RAMPS])
    luma, red, blue = np.moveaxis(_PALETTE[counts], 2, 0)[..., None, None]
    half_steps = np.abs(luma[:, -1:] - luma[:, :1]) / 2
    half_steps /= np.reshape([ramp.last - ramp.first for ramp in _RAMPS], half_steps.shape)
    luma_error = (np.abs(np.arange(256)[:, None, None] - luma) - half_steps).clip(0)
    spread = _CHROMA_NOISE + _CHROMA_SMEAR * np.hypot(red - 128, blue - 128)
    chroma_error = np.hypot(_CHROMAS[:, None] - red, _CHROMAS - blue) / spread
    costs = (
        (luma_error / _LUMA_NOISE) ** 2 / 2
        + _TAIL * np.log1p(chroma_error**2 / _TAIL)
        + np.log(spread) / 2
    )
    costs[_RAMPS.index(mcidas.YELLOW)] += _YELLOW_RARITY
    costs[_RAMPS.index(mcidas.CYAN)] += _CYAN_RARITY
    jumps = np.abs(to_kelvin(counts) - to_kelvin(_SURROUNDINGS)[:, None, None])[..., None, None]
    penalties = _SMOOTHNESS * (jumps / 10) ** _SMOOTHNESS_POWER
    tables = [_cheapest(counts[..., None, None], costs + penalty) for penalty in (0, *penalties)]
    return np.reshape(tables, (-1, len(_CHROMAS) ** 2))


def _cheapest(counts: Plane, costs: NDArray[np.floating]) -> Plane:
    """The count of the first ramp of least cost; `argmin` is slow across so few ramps."""
    lowest = costs.min(axis=0)
    # Counts rise from ramp to ramp, so the first is the smallest.
    return np.asarray((counts | (costs != lowest) * np.uint8(255)).min(axis=0), np.uint8)
