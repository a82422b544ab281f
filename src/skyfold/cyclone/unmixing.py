"""From the colours of a McIDAS scene back to brightness counts."""

import cv2
import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone import mcidas, overlay
from skyfold.cyclone.likelihood import Colours, along
from skyfold.cyclone.lossless import is_ink, is_lossless, restore_exact_counts
from skyfold.cyclone.planes import Mask, Plane, closed, highest, mean, opened, share
from skyfold.cyclone.units import NO_DATA

_IN_EYE = along(mcidas.WARM_GREY)
_IN_BAND = along(mcidas.CYAN)
# Dark grey in a cold top is the end of the yellow ramp: cloud below 177 K is all but unknown.
_IN_COLD_TOP = np.where(np.arange(256) < 150, along(mcidas.YELLOW), along(mcidas.COLD_GREY))


def counts_from_colours(scene: NDArray[np.uint8], bar: NDArray[np.uint8]) -> Plane:
    """The count of each RGBX pixel, with the overlay painted out and black areas masked."""
    ycc = np.asarray(cv2.cvtColor(scene, cv2.COLOR_RGB2YCrCb), np.uint8)
    overlay.remove_grid(ycc)
    luma, red, blue = (np.asarray(plane, np.uint8) for plane in cv2.split(ycc))
    colours = Colours(luma, red, blue)
    by_colour = colours.likeliest()

    # Smeared chroma makes cold pixels look grey, that is warm, so dips are distrusted first.
    counts = colours.likeliest(mean(closed(by_colour, 3), 3))
    ink = overlay.find_ink(luma, blue, by_colour, counts)
    counts = colours.likeliest(mean(counts, 3))
    _settle_band(counts, luma)
    left, top, width, height = cv2.boundingRect(opened(counts > mcidas.GREEN.first, 7).view("u1"))
    core = np.s_[max(top - 8, 0) : top + height + 8, max(left - 8, 0) : left + width + 8]
    _settle_eyes(counts[core], ycc[core])
    _settle_cold_tops(counts[core], ycc[core])
    overlay.paint_over(counts, ink)
    if is_lossless(bar):
        restore_exact_counts(counts, scene, bar)
        counts[_black_areas(luma, ink) & ((luma == 0) | is_ink(scene))] = NO_DATA
    else:
        counts[highest(_black_areas(luma, ink), 3) & ((luma < 30) | ink)] = NO_DATA
    return counts


def _settle_band(counts: Plane, luma: Plane) -> None:
    """Dull grey amid blue and cyan is the band between the two."""
    dull = (counts < mcidas.CYAN.first) & (luma > 68) & (highest(luma, 3) < 145)
    band = np.flatnonzero(dull & (share(counts >= mcidas.CYAN.first + 8, 15) > 45))
    counts.flat[band] = _IN_BAND[luma.take(band)]


def _settle_eyes(counts: Plane, ycc: NDArray[np.uint8]) -> None:
    """Grey that a cold wall encloses is an eye, however unlike its neighbours."""
    in_storm = share(counts >= mcidas.GREEN.first, 15) > 55
    walled = in_storm & (closed(counts, 9) >= mcidas.GREEN.last - 3)
    eyes = walled & _within(ycc, (45, 114, 114), (255, 142, 142))
    counts[eyes] = _IN_EYE[ycc[..., 0][eyes]]


def _settle_cold_tops(counts: Plane, ycc: NDArray[np.uint8]) -> None:
    """Grey patches that yellow surrounds are colder still, not warm."""
    cold = opened(counts >= mcidas.RED.first, 5)
    yellow = _within(ycc, (85, 120, 0), (255, 156, 110)) & highest(cold, 11)
    # The way down to an eye leads through red, green or blue, which no cold top has.
    open_sky = ~highest(~_within(ycc, (36, 114, 0), (255, 158, 150)), 5)
    grey = open_sky & ~yellow
    total, patches = cv2.connectedComponents(grey.view(np.uint8), connectivity=4, ltype=cv2.CV_16U)
    reach = highest(patches, 3)
    rim = (reach > 0) & ~grey
    border = np.bincount(reach[rim], minlength=total)
    yellow_border = np.bincount(reach[rim & yellow & open_sky], minlength=total)
    enclosed = yellow_border > 0.4 * border
    if not enclosed.any():
        return
    tops = np.asarray(enclosed.take(patches))
    tops = highest(tops, 5) & open_sky & (tops | (counts < mcidas.YELLOW.first))
    counts[tops] = _IN_COLD_TOP[ycc[..., 0][tops]]


def _within(ycc: NDArray[np.uint8], low: tuple[int, int, int], high: tuple[int, int, int]) -> Mask:
    return np.asarray(cv2.inRange(ycc, low, high) > 0)


def _black_areas(luma: Plane, ink: Mask) -> Mask:
    black = luma < 6
    return np.asarray(opened(closed(black, 5) | ink & highest(black, 9), 5))
