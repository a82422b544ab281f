"""Finding the grid, coasts and numbers that McIDAS draws over a scene."""

import cv2
import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone import mcidas
from skyfold.cyclone.planes import Mask, Plane, closed, highest, opened, share
from skyfold.cyclone.units import NO_DATA

_BLEED = 2
_GRID_YCC, _COAST_YCC = cv2.cvtColor(
    np.array([[mcidas.GRID_COLOUR, mcidas.COAST_COLOUR]], np.uint8), cv2.COLOR_RGB2YCrCb
)[0].astype(int)
_MIN_COAST_LENGTH = 14
_REACH = 8
_COMPASS = np.array([(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)])
_DONORS = np.concatenate([distance * _COMPASS for distance in (1, 3, _REACH)])
_DONOR_WEIGHTS = np.hypot(*_DONORS.T).astype(np.float32) ** -3


def remove_grid(ycc: NDArray[np.uint8], window: tuple[slice, ...] = np.s_[:, :]) -> None:
    """Paint out full-length cyan lines, and the tint that JPEG spreads beside them, in place.

    Lines that miss the `window` keep their tint.
    """
    luma = int(_GRID_YCC[0])
    inked = cv2.inRange(ycc, (luma - 30, 0, 0), (luma + 30, 112, 255))
    for axis, view in ((1, ycc), (0, ycc.swapaxes(0, 1))):
        share = cv2.reduce(inked, axis, cv2.REDUCE_AVG, dtype=cv2.CV_32F).ravel() / 255
        lines = np.flatnonzero(share > 0.6)
        start, stop, _ = window[1 - axis].indices(len(view))
        for line in lines[(start <= lines) & (lines < stop)]:
            _untint(view, int(line))
        clean = np.flatnonzero(share <= 0.6)
        if clean.size:
            after = np.searchsorted(clean, lines)
            view[lines] = view[clean.take(after - lines % 2, mode="clip")]


def _untint(ycc: NDArray[np.uint8], line: int) -> None:
    beside = np.arange(max(line - _BLEED, 0), min(line + _BLEED + 1, len(ycc)))
    beside = beside[beside != line]
    clear = ycc[line + _BLEED + 2 if line < len(ycc) // 2 else line - _BLEED - 2, :, 1]
    # Channel first: NumPy is slow along an axis of two.
    chroma = ycc[beside].transpose(2, 0, 1)[1:].astype(np.float32, order="C")
    # Cyan has a Cr of 0, so the drop in Cr is the share of ink.
    ink = (1 - _row_medians(chroma[0] / (clear + np.float32(1e-3)))).clip(0, 0.6)[:, None]
    untinted = ((chroma - ink * _GRID_YCC[1:, None, None]) / (1 - ink)).round().clip(0, 255)
    ycc[beside, :, 1], ycc[beside, :, 2] = untinted.astype(np.uint8)


def _row_medians(rows: NDArray[np.floating]) -> NDArray[np.floating]:
    """As `np.median`, which takes several times as long on so few numbers."""
    ordered, length = np.sort(rows), rows.shape[1]
    return np.asarray((ordered[:, (length - 1) // 2] + ordered[:, length // 2]) / 2)


def find_ink(luma: Plane, blue: Plane, by_colour: Plane, counts: Plane) -> Mask:
    """Coasts and numbers, given the likeliest counts by colour alone and by neighbours too."""
    coloured = np.maximum(by_colour, counts) >= mcidas.GREEN.first
    in_storm = share(coloured, 21) > 50
    # Cloud gets to green only by way of blue.
    is_blue = (counts >= mcidas.BLUE.first) & ~coloured & (blue > 155) & (luma > 8)
    stray = coloured & ~in_storm & ~highest(is_blue, 7) & highest(counts < mcidas.CYAN.last, 9)
    brightest = (counts + 2 - mcidas.GREEN.last < 3) | (counts + 2 - mcidas.RED.last < 3)
    strokes = brightest & ~in_storm & (counts - opened(counts, 3) > 8)
    return np.asarray(highest(stray, 3) | strokes | _coasts(luma, blue, counts))


def _coasts(luma: Plane, blue: Plane, counts: Plane) -> Mask:
    """Long thin lines as bright as the ink, and yellowish unless they cross blue."""
    ridge = luma - opened(luma, 3)
    yellowish = (blue < 116) | (closed(counts, 3) >= mcidas.BLUE.first) & (ridge > 120)
    line = (luma - np.uint8(_COAST_YCC[0] - 25) < 50) & (ridge > 25) & yellowish
    # The first pixels of a cold top are yellow as well, but they border on red.
    line &= ~highest((counts >= mcidas.RED.last - 2) & (luma < 90) & (counts <= mcidas.RED.last), 3)
    pixels = np.flatnonzero(line)
    if pixels.size >= _MIN_COAST_LENGTH:
        _, labels = cv2.connectedComponents(highest(line, 3).view(np.uint8), ltype=cv2.CV_16U)
        pieces = labels.take(pixels).astype(np.intp)
        pixels = pixels[np.bincount(pieces)[pieces] < _MIN_COAST_LENGTH]
    line.flat[pixels] = False
    return np.asarray(line)


def paint_over(counts: Plane, ink: Mask) -> None:
    """Replace inked pixels by a distance-weighted mean of clean ones, in place."""
    if not ink.any():
        return
    clean = cv2.copyMakeBorder(counts * ~ink, *(_REACH,) * 4, cv2.BORDER_REPLICATE)
    rows, columns = np.divmod(np.flatnonzero(ink), counts.shape[1])
    places = (rows + _REACH) * clean.shape[1] + columns + _REACH
    donors = clean.take(places[:, None] + _DONORS @ (clean.shape[1], 1))
    with np.errstate(invalid="ignore"):
        means = donors @ _DONOR_WEIGHTS / ((donors != NO_DATA) @ _DONOR_WEIGHTS)
    counts[rows, columns] = np.nan_to_num(means, nan=NO_DATA).round()
