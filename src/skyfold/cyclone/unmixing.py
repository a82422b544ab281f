"""From the colours of a McIDAS scene back to brightness counts."""

import cv2
import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone import mcidas, overlay
from skyfold.cyclone.likelihood import Colours, along
from skyfold.cyclone.lossless import is_ink, is_lossless, restore_exact_counts
from skyfold.cyclone.planes import Mask, Plane, box, closed, highest, mean, opened, share, split
from skyfold.cyclone.units import NO_DATA

_MARGIN = 12  # around a window: the widest filters reach 10 pixels
_BLACK = 6
_PINHOLE_WALL = np.pad(np.zeros((5, 5), np.uint8), 1, constant_values=1)
_IN_EYE = along(mcidas.WARM_GREY)
_IN_BAND = along(mcidas.CYAN)
# Dark grey in a cold top is the end of the yellow ramp: cloud below 177 K is all but unknown.
_IN_COLD_TOP = np.where(np.arange(256) < 150, along(mcidas.YELLOW), along(mcidas.COLD_GREY))


def counts_from_colours(
    scene: NDArray[np.uint8], bar: NDArray[np.uint8], window: tuple[slice, slice] | None = None
) -> Plane:
    """The count of each RGBX pixel, with the overlay painted out and black areas masked.

    A `window` of rows and columns gives just that part, sooner and very nearly the same.
    """
    ycc = np.asarray(cv2.cvtColor(scene, cv2.COLOR_RGB2YCrCb), np.uint8)
    outer, inner = zip(*map(_with_margin, window or np.s_[:, :], scene.shape), strict=True)
    overlay.remove_grid(ycc, outer)  # only their full length tells grid lines from cyan cloud
    return np.ascontiguousarray(_unmix(ycc[outer], scene[outer], bar)[inner])


def _with_margin(part: slice, size: int) -> tuple[slice, slice]:
    """`part` widened as far as the scene allows, and where it then lies in the wider slice."""
    start, stop, step = part.indices(size)
    if step != 1 or start >= stop:
        raise ValueError(f"a window needs adjacent pixels within the scene, not {part}")
    first = max(start - _MARGIN, 0)
    return slice(first, stop + _MARGIN), slice(start - first, stop - first)


def _unmix(ycc: NDArray[np.uint8], scene: NDArray[np.uint8], bar: NDArray[np.uint8]) -> Plane:
    luma, red, blue = split(ycc)
    colours = Colours(luma, red, blue)
    by_colour = colours.likeliest()

    # Smeared chroma makes cold pixels look grey, that is warm, so dips are distrusted first.
    counts = colours.likeliest(mean(closed(by_colour, 3), 3))
    ink = overlay.find_ink(luma, blue, by_colour, counts)
    counts = colours.likeliest(mean(counts, 3))
    _settle_band(counts, luma)
    _fill_specks(counts)
    core = box(opened(counts > mcidas.GREEN.first, 7), 8)
    core_ycc = [np.ascontiguousarray(plane[core]) for plane in (luma, red, blue)]
    _settle_eyes(counts[core], core_ycc)
    _settle_cold_tops(counts[core], core_ycc)
    overlay.paint_over(counts, ink)
    if is_lossless(bar):
        restore_exact_counts(counts, scene, bar)
        counts[_black_areas(luma, ink) & ((luma == 0) | is_ink(scene))] = NO_DATA
    elif luma.min() < _BLACK:
        counts[highest(_black_areas(luma, ink), 3) & ((luma < 30) | ink)] = NO_DATA
    return counts


def _settle_band(counts: Plane, luma: Plane) -> None:
    """Dull grey amid blue and cyan is the band between the two, unless it has a white rim."""
    warm = counts < mcidas.CYAN.first
    dull = warm & (highest(luma, 3) < 145) & ~highest(warm & (luma > 170), 7)
    band = np.flatnonzero(dull & (share(counts >= mcidas.CYAN.first + 8, 21) > 45))
    counts.flat[band] = _IN_BAND[luma.take(band)]


def _settle_eyes(counts: Plane, ycc: list[Plane]) -> None:
    """Grey that a cold wall encloses is an eye, however unlike its neighbours."""
    in_storm = share(counts >= mcidas.GREEN.first, 21) > 55
    near = box(in_storm, 8)  # as far as a closing by 9 looks
    counts, ycc = counts[near], [np.ascontiguousarray(plane[near]) for plane in ycc]
    luma, red, blue = ycc
    wall = closed(counts, 9)
    # Under a milder wall, dull grey is more likely the band warmer than blue.
    walled = (wall >= mcidas.GREEN.last - 3) | (wall >= mcidas.GREEN.first) & (luma > 130)
    walled |= (luma < 125) & (closed(luma, 9) > 160)  # the dark floor within a white rim
    grey = walled & _within(ycc, (55, 116, 114), (255, 142, 140))
    # A pinhole takes on a red wall's chroma. But no red is this bright, and a speck of green or
    # yellow would lower Cb.
    pinhole = (luma > 85) & (cv2.erode(red, _PINHOLE_WALL) > 165) & (blue > mean(blue, 7))
    eyes = (grey | pinhole) & in_storm[near]
    eyes &= share(eyes, 3) > 40
    counts[eyes] = _IN_EYE[luma[eyes]]


def _settle_cold_tops(counts: Plane, ycc: list[Plane]) -> None:
    """Grey patches that yellow surrounds are colder still, not warm."""
    cold = opened(counts >= mcidas.RED.first, 5)
    if not cold.any():
        return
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
    counts[tops] = _IN_COLD_TOP[ycc[0][tops]]


def _fill_specks(counts: Plane) -> None:
    """Warm specks one pixel wide in cold cloud come from JPEG, and would pass for eyes."""
    filled = closed(counts, 2)
    np.copyto(counts, filled, where=(filled >= mcidas.CYAN.first + 8) & (filled - counts > 40))


def _within(ycc: list[Plane], low: tuple[int, int, int], high: tuple[int, int, int]) -> Mask:
    # Bytes below the range wrap round to above it, so one comparison tests both ends.
    luma, red, blue = (p - lo <= hi - lo for p, lo, hi in zip(ycc, low, high, strict=True))
    return luma & red & blue


def _black_areas(luma: Plane, ink: Mask) -> Mask:
    black = luma < _BLACK
    return np.asarray(opened(closed(black, 5) | ink & highest(black, 9), 5))
