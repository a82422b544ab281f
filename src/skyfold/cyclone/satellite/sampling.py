"""From a source's own pixels to the grid."""

import math
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.damage import WIDEST_FILLED, count_damage, repaired
from skyfold.cyclone.grid import KM_PER_DEGREE, as_northern, km_per_degree_east, resampled
from skyfold.cyclone.planes import Plane
from skyfold.cyclone.units import KM_PER_PIXEL, NO_DATA, to_counts

Floats = NDArray[np.floating[Any]]

_POSSIBLE_KELVIN = (150.0, 350.0)
_MARGIN = WIDEST_FILLED + 2  # pixels, so that gaps at the grid's edge can be filled too
_FINER = 1.25  # source pixels to one of the grid, from which on they are averaged
_OUTSIDE = -100.0


def offsets_km(side: int) -> Floats:
    """How far east of the centre each column of the grid lies, or how far south each row."""
    return (np.arange(side) - (side - 1) / 2) * KM_PER_PIXEL


def grid_degrees(lat: float, lon: float, side: int) -> tuple[Floats, Floats]:
    """The latitude of each row and the longitude of each column, which may pass 180."""
    km = offsets_km(side)
    return lat - km / KM_PER_DEGREE, lon + km / km_per_degree_east(lat)


def places_on(axis: Floats, wanted: Floats) -> Floats:
    """Fractional indices into a rising or falling axis; NaN beyond its ends."""
    way = 1 if axis[0] < axis[-1] else -1
    return np.interp(wanted, axis[::way], np.arange(len(axis))[::way], np.nan, np.nan)


def sampled(
    read: Callable[[slice, slice], Floats], rows: Floats, columns: Floats, lat: float | None
) -> Plane:
    """The map whose pixels lie at these fractional rows and columns of a source, or at NaN.

    Both broadcast to the grid. `read` gives a window in kelvin, and may be asked past its end.
    """
    shape = np.broadcast_shapes(rows.shape, columns.shape)
    if np.isnan(rows).all() or np.isnan(columns).all():
        return np.full(shape, NO_DATA, np.uint8)
    down, across = _span(rows), _span(columns)
    counts = _counts(read(down, across))
    counts = repaired(counts, count_damage(counts))
    y, x = (
        np.broadcast_to(np.where(np.isnan(at), _OUTSIDE, at - span.start), shape).astype("f4", "C")
        for at, span in ((rows, down), (columns, across))
    )
    kernels = _averaging(columns), _averaging(rows)

    def sample(plane: Any) -> Any:
        if max(map(len, kernels)) > 1:
            plane = cv2.sepFilter2D(plane, -1, *kernels)
        return cv2.remap(plane, x, y, cv2.INTER_LINEAR)

    is_whole = counts.min() != NO_DATA and not (np.isnan(rows).any() or np.isnan(columns).any())
    return as_northern(resampled(counts, sample, is_whole), lat)


def _span(places: Floats) -> slice:
    first, last = math.floor(np.nanmin(places)), math.ceil(np.nanmax(places))
    return slice(max(first - _MARGIN, 0), last + _MARGIN + 1)


def _counts(kelvin: Floats) -> Plane:
    coldest, warmest = _POSSIBLE_KELVIN
    return to_counts(np.where((kelvin > coldest) & (kelvin < warmest), kelvin, np.nan))


def _averaging(places: Floats) -> Floats:
    """Weights that average the source over one pixel of the grid, along one of its axes."""
    row, column = (length // 2 for length in places.shape)
    middle = places[row : row + 2, column : column + 2]
    width = math.hypot(middle[-1, 0] - middle[0, 0], middle[0, -1] - middle[0, 0])
    if not width > _FINER:
        return np.ones(1)
    reach = math.ceil((width - 1) / 2)
    return np.asarray(((width + 1) / 2 - np.abs(np.arange(-reach, reach + 1))).clip(0, 1) / width)
