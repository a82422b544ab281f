"""Exact counts for frames that were never compressed with loss, read off their own bar."""

import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone import mcidas, overlay
from skyfold.cyclone.planes import Mask, Plane, highest

_INKS = (mcidas.GRID_COLOUR, mcidas.COAST_COLOUR, mcidas.LATITUDE_COLOUR, mcidas.LONGITUDE_COLOUR)
_COLUMNS_PER_COUNT = 2.5


def _packed(pixels: NDArray[np.uint8]) -> NDArray[np.uint32]:
    return np.asarray(pixels.view("<u4")[..., 0] & 0xFFFFFF, np.uint32)


_PACKED_INKS = _packed(np.array([(*ink, 0) for ink in _INKS], np.uint8))
_PURE_YELLOW = _PACKED_INKS[_INKS.index(mcidas.COAST_COLOUR)]
_POSITIONS = np.arange(len(mcidas.BAR)) / _COLUMNS_PER_COUNT
_WARM = (mcidas.WARM_GREY.first < mcidas.BAR_COUNTS) & (mcidas.CYAN.first > mcidas.BAR_COUNTS)
_COLD = (mcidas.CYAN.first <= mcidas.BAR_COUNTS) & (mcidas.NAVY.first > mcidas.BAR_COUNTS)


def is_lossless(bar: NDArray[np.uint8]) -> bool:
    """Whether the bar has no more colours than a palette image can."""
    return bool(np.count_nonzero(np.diff(np.sort(_packed(bar), axis=None))) < 256)


def is_ink(scene: NDArray[np.uint8]) -> Mask:
    """The pixels that have exactly the colour of some part of the overlay."""
    return np.isin(_packed(scene), _PACKED_INKS)


def restore_exact_counts(counts: Plane, scene: NDArray[np.uint8], bar: NDArray[np.uint8]) -> None:
    """Correct estimated counts in place. They decide only between two uses of one colour."""
    colours, pixels = np.unique(_packed(scene), return_inverse=True)
    warm, cold = (_mean_counts(colours, bar, part)[pixels] for part in (_WARM, _COLD))
    exact = np.where((cold > 0) & ((warm == 0) | (counts >= cold - 10)), cold, warm)
    # Coasts have the very colour with which the yellow ramp begins.
    yellow = (colours == _PURE_YELLOW)[pixels]
    exact[yellow & (highest(exact, 3) >= mcidas.RED.first)] = mcidas.YELLOW.first
    exact[yellow & (counts >= mcidas.YELLOW.first)] = mcidas.YELLOW.first
    np.copyto(counts, exact, where=exact > 0)
    overlay.paint_over(counts, is_ink(scene) & (exact == 0))


def _mean_counts(
    colours: NDArray[np.uint32], bar: NDArray[np.uint8], part: NDArray[np.bool_]
) -> Plane:
    """Where each colour lies in one part of the bar; 0 if it is not there, or is an ink."""
    entries = _packed(bar)[:, part]
    counts = np.broadcast_to(_POSITIONS[part], entries.shape)
    wanted = np.isin(entries, colours) & ~np.isin(entries, _PACKED_INKS)
    places = colours.searchsorted(entries[wanted])
    uses = np.bincount(places, minlength=len(colours))
    totals = np.bincount(places, counts[wanted], len(colours))
    return np.asarray((totals / np.maximum(uses, 1)).round(), np.uint8)
