"""The published centre: the densest patch of deep convection in a coldness map."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.units import COLDEST

DEEP = 0.79
"""Coldness above which cloud counts as deep convection: −50 °C on the McIDAS bar."""

_SIGMA, _REACH = 15, 60
_MARGIN_ROWS, _MARGIN_COLUMNS = 60, 80
_STRIDE = 4
# The blurred mask curves by at most 0.49 / sigma², so no peak stands further than this above
# the nearest point of the coarse grid.
_SLACK = 0.49 / _SIGMA**2 * (_STRIDE / 2) ** 2


def densest_convection(coldness: NDArray[np.uint16]) -> tuple[int, int]:
    """Row and column of the blurred deep-convection mask's peak; (0, 0) if the mask is empty."""
    deep = coldness > int(DEEP * COLDEST)
    rows, down = _coarse_blur(deep.shape[0], _MARGIN_ROWS)
    columns, across = _coarse_blur(deep.shape[1], _MARGIN_COLUMNS)
    coarse = down @ deep.astype(np.float32) @ across.T
    peak = coarse.max()
    if peak == 0:
        return 0, 0
    near_peak = coarse >= peak - _SLACK
    top, bottom = _span(rows, near_peak.any(axis=1))
    left, right = _span(columns, near_peak.any(axis=0))
    # Rounded to float32 after each pass as in SciPy, so that plateaus tie in the same way.
    patch = deep[top - _REACH : bottom + _REACH, left - _REACH : right + _REACH]
    fine = (_weights(bottom - top) @ patch.astype(np.float64)).astype(np.float32)
    fine = (fine @ _weights(right - left).T).astype(np.float32)
    row, column = divmod(int(fine.argmax()), right - left)
    return top + row, left + column


def _span(grid: NDArray[np.intp], chosen: NDArray[np.bool_]) -> tuple[int, int]:
    first, last = grid[chosen][[0, -1]]
    return int(max(first - _STRIDE // 2, grid[0])), int(min(last + _STRIDE // 2, grid[-1])) + 1


def _weights(outputs: int) -> NDArray[np.float64]:
    """The blur as a matrix, from `outputs` points and `_REACH` more on each side."""
    return _band(max(1024, outputs))[:outputs, : outputs + 2 * _REACH]


@lru_cache(maxsize=1)
def _band(outputs: int) -> NDArray[np.float64]:
    kernel = np.exp(-0.5 * (np.arange(-_REACH, _REACH + 1) / _SIGMA) ** 2)
    padded = np.pad(kernel / kernel.sum(), outputs - 1)
    return np.lib.stride_tricks.sliding_window_view(padded, outputs + 2 * _REACH)[::-1].copy()


@lru_cache(maxsize=8)
def _coarse_blur(length: int, margin: int) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    grid = np.append(np.arange(margin, length - margin - 1, _STRIDE), length - margin - 1)
    weights = _weights(length - 2 * _REACH)[grid - _REACH]
    return grid, weights.astype(np.float32)
