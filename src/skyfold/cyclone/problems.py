"""Why no wind can be estimated from a frame."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from skyfold.cyclone.units import NO_DATA, to_kelvin

EMPTY = "no data"
NO_CORE = "the core is missing"
NO_CLOUD = "no cloud system"
NOT_INFRARED = "not an infrared image"

# Lengths are in pixels, each of about 4 km.
_SMALLEST_SIDE = 32
_LEAST_DATA = 0.1  # share of the map
_CORE_GAPS = ((10, 0.3), (30, 0.3))  # a radius, and the share within it that may be missing
_INNER, _SYSTEM, _OUTER = 60, 88, 100  # radii
_NEAR, _MIDDLE, _FAR = 4, 16, 64  # distances over which texture is compared
_SPARSE, _TRANSECTS = 4, 10  # pixels between samples of temperature, and of texture

_SEA_KELVIN = 298.0  # hotter land adds no contrast
_LEAST_CONTRAST = 15.0  # kelvin between the surface and the coldest cloud
_COLDEST_SURFACE = 265.0
_DEEP_KELVIN = 205.0
_EDGE_KELVIN = 40.0  # within two pixels
_ORGANISED_KELVIN = 15.0  # by which a storm's middle is colder than its surroundings

# Unlike counts, levels are evenly spaced: half a kelvin each, colder upwards, and 0 for no data.
_WARMEST = 305.0
_LEVELS = np.nan_to_num((2 * (_WARMEST - to_kelvin(np.arange(256)))).clip(1, 255)).astype(np.uint8)
_KELVIN = _WARMEST - np.arange(256) / 2


@dataclass(frozen=True)
class _Range:
    """The values of a measure that nearly all real frames have, and those that any could have."""

    usual: tuple[float, float]
    possible: tuple[float, float] = (-np.inf, np.inf)


_RANGES = {
    # Cloud differs ever more with distance. Noise stops doing so, and a gradient grows faster.
    "fine_growth": _Range((0.32, 0.6), (0.0, 0.75)),
    "coarse_growth": _Range((0.28, 0.73), (0.0, 0.88)),
    # Photographs and text have crisp outlines, and blurred pictures no fine detail.
    "crispness": _Range((0.2, 0.55), (0.0, 1.2)),
    "hard_edges": _Range((0.0, 0.004), (0.0, 0.015)),
    # Some sea or low cloud shows, and the coldest tops do not fill the surroundings.
    "surface": _Range((278.0, np.inf)),
    "deep_surroundings": _Range((0.0, 0.2), (0.0, 0.6)),
    "core_chill": _Range((-18.0, np.inf)),
}


def problem_of(kelvin_map: NDArray[np.uint8]) -> str:
    """A short cause why a repaired, storm-centred map cannot be judged, or "" if it can."""
    if min(kelvin_map.shape) < _SMALLEST_SIDE:
        return EMPTY
    levels = cv2.LUT(kelvin_map[::_SPARSE, ::_SPARSE].copy(), _LEVELS)
    if cv2.countNonZero(levels) < _LEAST_DATA * levels.size:
        return EMPTY
    if _lacks_core(kelvin_map):
        return NO_CORE

    by_ring = np.bincount((_rings(levels.shape) + levels).ravel(), minlength=4 * 256)
    inner, system, _, whole = by_ring.reshape(4, 256)[:, 1:].cumsum(axis=0)
    outer = by_ring[3 * 256 + 1 :]
    surface, coldest = _quantile(whole, 0.05), _quantile(system, 0.98)
    if min(surface, _SEA_KELVIN) - coldest < _LEAST_CONTRAST:
        return NO_CLOUD if surface >= _COLDEST_SURFACE else NOT_INFRARED

    if not outer.any():
        outer = whole
    measures = _texture(kelvin_map) | {
        "surface": surface,
        "deep_surroundings": float(outer[_KELVIN[1:] < _DEEP_KELVIN].sum() / outer.sum()),
        "core_chill": _mean(outer) - _mean(inner),
    }
    return "" if _is_infrared(measures) else NOT_INFRARED


def _is_infrared(measures: dict[str, float]) -> bool:
    """Nothing impossible, and at most one thing unusual, or two around a cold middle."""
    unusual = 0
    for name, value in measures.items():
        limits = _RANGES[name]
        if not limits.possible[0] <= value <= limits.possible[1]:
            return False
        unusual += not limits.usual[0] <= value <= limits.usual[1]
    return unusual <= (2 if measures["core_chill"] >= _ORGANISED_KELVIN else 1)


def _lacks_core(kelvin_map: NDArray[np.uint8]) -> bool:
    row, column = (side // 2 for side in kelvin_map.shape)
    for radius, allowed in _CORE_GAPS:
        reach = min(radius, row - 1, column - 1)
        core = kelvin_map[row - reach : row + reach + 1, column - reach : column + reach + 1]
        if np.count_nonzero(core == NO_DATA) > allowed * core.size:
            return True
    return False


def _texture(kelvin_map: NDArray[np.uint8]) -> dict[str, float]:
    """How temperature varies along some of the rows and columns."""
    side = min(kelvin_map.shape)
    top, left = ((length - side) // 2 for length in kelvin_map.shape)
    square = kelvin_map[top : top + side, left : left + side]
    lines = np.zeros((2, len(square[::_TRANSECTS]), side + _FAR), np.uint8)
    lines[0, :, :side], lines[1, :, :side] = square[::_TRANSECTS], square.T[::_TRANSECTS]
    # As one long line, with enough NO_DATA between the pieces to keep them apart.
    line = cv2.LUT(lines.reshape(1, -1), _LEVELS)
    known = cv2.threshold(line, 0, 255, cv2.THRESH_BINARY)[1]

    def mean(values: MatLike, lag: int) -> float:
        """Over the pairs of pixels `lag` apart that both have data."""
        both = cv2.min(known[:, lag:], known[:, :-lag])
        return cv2.sumElems(cv2.min(values, both))[0] / max(cv2.countNonZero(both), 1)

    def steps(lag: int) -> MatLike:
        return cv2.absdiff(line[:, lag:], line[:, :-lag])

    near, middle, far = (mean(steps(lag), lag) + 1e-6 for lag in (_NEAR, _MIDDLE, _FAR))
    bends = cv2.absdiff(cv2.addWeighted(line[:, 2:], 0.5, line[:, :-2], 0.5, 0), line[:, 1:-1])
    texture = {
        "fine_growth": near / middle,
        "crispness": 2 * mean(cv2.min(bends, known[:, 1:-1]), 2) / near,
        "hard_edges": mean((steps(2) > 2 * _EDGE_KELVIN).view(np.uint8), 2),
    }
    if side > 2 * _OUTER:  # a smaller map may not reach beyond the cloud shield
        texture["coarse_growth"] = middle / far
    return texture


@lru_cache(maxsize=8)
def _rings(shape: tuple[int, int]) -> NDArray[np.intp]:
    """Where the histogram of each sparse sample's ring starts, so that one count serves all."""
    y, x = ((np.arange(side) - (side - 1) / 2) * _SPARSE for side in shape)
    return 256 * np.digitize(np.hypot(y[:, None], x), (_INNER, _SYSTEM, _OUTER))


def _quantile(histogram: NDArray[np.intp], warmer: float) -> float:
    """The temperature than which this share of the samples is warmer."""
    total = histogram.cumsum()
    return float(_KELVIN[1 + total.searchsorted(warmer * total[-1])])


def _mean(histogram: NDArray[np.intp]) -> float:
    return float(histogram @ _KELVIN[1:] / max(histogram.sum(), 1))
