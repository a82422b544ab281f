"""Finding the pixels of a frame that are no data, and filling the small gaps that they leave.

Cloud is soft and ragged at the scale of a pixel, while damage is abrupt, and mostly straight or
flat. A level is about half a kelvin, whether it is a grey value or a count. Inside this module, a
mask is an image of 0 and 255, as OpenCV wants it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike as Image
from numpy.typing import NDArray

from skyfold.cyclone.units import NO_DATA

WIDEST_FILLED = 6
"""The widest line or gap, in pixels, that is filled from its surroundings."""

_ON = 255

_SEAM_STEP = 10  # levels from one row to the next, on top of what the texture explains
_SEAM_SEGMENT = 16  # pixels that the quick search for seams takes together
_STRAIGHT_SEAM, _SLANTED_SEAM = 16, 16  # levels, over three segments and over five
_SHORTEST_LINE, _LONGEST_FIBRE = 48, 200  # pixels
_LINE_RUN = 11  # a slanted line stays in one row for about this many pixels

_SPECK_STEP = 100  # levels from the neighbours' median
_SPECKLE_STEP = 50  # the same, in a frame that is known to be speckled
_SPECKLED = 20  # specks
_NOISE_STEP, _NOISE_SHARE, _NOISE_WINDOW = 30, 0.45, (21, 7)

_SMALLEST_BLANK, _SMALLEST_FLAT, _LARGEST_EYE = 6, 150, 400  # pixels
_HARD_EDGE, _EYEWALL_EDGE, _FAINT_EDGE = 30, 150, 6  # levels within two pixels of an area
_STRAIGHT_SIDE = 30  # pixels
_RINGING, _JPEG_BLOCK = 10, 8  # levels, pixels

_CALM_SLOPE = 16  # two levels a pixel, as Sobel's filter gives it
_STREAK_RATIO = 0.35  # variation along streaks, as a share of that across them
_STREAK_START, _STREAK_SAMPLE = 5, 12  # pixels from a blank: past its edge, and enough to judge


@dataclass(frozen=True)
class _Scale:
    """The levels at and beyond which a pixel is suspect."""

    black: int
    white: int


_GREY = _Scale(black=3, white=250)
_COUNTS = _Scale(black=20, white=245)  # 320 K and 173 K


def grey_damage(grey: NDArray[np.uint8]) -> NDArray[np.bool_] | None:
    """The pixels of a grey frame that are no data, or None if it is clean."""
    found = _damage(grey, _GREY)
    return None if found is None else np.asarray(found > 0)


def count_damage(counts: NDArray[np.uint8]) -> NDArray[np.bool_] | None:
    """The pixels of a kelvin map that hold false values, or None. NO_DATA is not among them."""
    if counts.min() != NO_DATA:
        found = _damage(counts, _COUNTS)
        return None if found is None else np.asarray(found > 0)
    gaps = _within(counts, NO_DATA, NO_DATA)
    found = _damage(counts, _COUNTS, gaps)
    false = _test_patterns(counts, gaps) if found is None else found | _test_patterns(counts, gaps)
    damaged = np.asarray(cv2.subtract(false, gaps) > 0)
    return damaged if damaged.any() else None


def repaired(counts: NDArray[np.uint8], damaged: NDArray[np.bool_] | None) -> NDArray[np.uint8]:
    """A kelvin map without its damaged pixels: small gaps are filled, large ones are NO_DATA."""
    if damaged is not None:
        counts = np.where(damaged, np.uint8(NO_DATA), counts)
    if counts.min() != NO_DATA:
        return counts
    result = counts.copy()
    # The shorter way across a gap is taken first, and what a crossing of two leaves comes last.
    for widest in (1, 3, WIDEST_FILLED + 2, WIDEST_FILLED + 2):
        gaps = _within(result, NO_DATA, NO_DATA)
        small = cv2.subtract(gaps, _opened(gaps, WIDEST_FILLED + 3, WIDEST_FILLED + 3))
        if not cv2.countNonZero(small):
            break
        rows, columns = np.divmod(np.flatnonzero(small > 0), small.shape[1])
        _bridge(result, rows, columns, widest)
        _bridge(result.T, columns, rows, widest)
    return result


def _bridge(
    counts: NDArray[np.uint8], rows: NDArray[np.intp], columns: NDArray[np.intp], widest: int
) -> None:
    """Fill these pixels from the data above and below, where the gap is at most `widest` rows."""
    missing = counts[rows, columns] == NO_DATA
    rows, columns = rows[missing], columns[missing]
    padded = np.pad(counts, ((widest, widest), (0, 0)), "reflect")
    offsets, each = np.arange(1, widest + 1)[:, None], np.arange(len(rows))
    above, below = (padded[rows + widest + way * offsets, columns] for way in (-1, 1))
    up, down = ((side != NO_DATA).argmax(axis=0) for side in (above, below))
    top, bottom = above[up, each], below[down, each]
    near = (top != NO_DATA) & (bottom != NO_DATA) & (up + down < widest)
    values = (top * (down + 1) + bottom * (up + 1)) / (up + down + 2)
    counts[rows[near], columns[near]] = values[near].round()


def _damage(levels: Image, scale: _Scale, gaps: Image | None = None) -> Image | None:
    """Quick tests decide which of the slower searches a frame needs."""
    if min(levels.shape) < _SHORTEST_LINE:
        return None
    levels = np.ascontiguousarray(levels)
    known = None if gaps is None else ~_grown(gaps, 1)
    darkest, brightest, _, _ = cv2.minMaxLoc(levels, known)
    found = []

    odd = cv2.absdiff(levels, cv2.medianBlur(levels, 3))
    if known is not None:
        odd &= known
    if odd.max() >= _SPECK_STEP:
        noise = _noise(odd)
        if cv2.countNonZero(noise) > noise.size / 2:
            return None  # not a damaged picture but none at all, as `problem_of` will say
        found += [noise, _specks(levels, odd, scale)]

    turned = cv2.transpose(levels)
    across = _has_seam(levels, known)
    down = _has_seam(turned, None if known is None else cv2.transpose(known))
    if across:
        found.append(_lines(levels, known))
    if down:
        found.append(cv2.transpose(_lines(turned, None if known is None else known.T)))

    blanks = []
    if darkest <= scale.black:
        blanks += _blanks(levels, gaps, 0, scale.black)
    if brightest >= scale.white:
        blanks += _blanks(levels, gaps, scale.white, _ON)
    if across or down:
        blanks += _flats(levels, gaps, scale)
    if blanks:
        blank = np.bitwise_or.reduce(blanks)
        found += [blank, _streaks(levels, blank)]
    elif gaps is not None:
        found.append(_streaks(levels, gaps))

    if not found:
        return None
    damage: Image = np.bitwise_or.reduce(found)
    return damage if cv2.countNonZero(damage) else None


def _specks(levels: Image, odd: Image, scale: _Scale) -> Image:
    """Lone pixels. A few may be a pinhole eye or young clouds, unless they are black or white."""
    around = np.ones((3, 3), np.uint8)
    around[1, 1] = 0
    above = cv2.subtract(levels, cv2.dilate(levels, around))
    below = cv2.subtract(cv2.erode(levels, around), levels)
    far = _within(odd, _SPECK_STEP, _ON)
    if cv2.countNonZero(far & _within(above | below, _SPECKLE_STEP, _ON)) >= _SPECKLED:
        return _within(odd, _SPECKLE_STEP, _ON)
    slack = 3 * _RINGING
    specks = far & ~_within(levels, scale.black + slack, scale.white - slack)
    if cv2.countNonZero(specks) >= _SPECKLED / 2:
        return specks
    # Some sensors leave a few in every frame. They matter only if they could pass for an eye.
    core = tuple(slice(side // 3, side - side // 3) for side in levels.shape)
    false_eyes = np.zeros_like(specks)
    false_eyes[core] = specks[core] & _within(levels[core], 0, scale.black + slack)
    return false_eyes


def _noise(odd: Image) -> Image:
    """Bands and patches in which most pixels have nothing to do with their neighbours."""
    wild = _within(odd, _NOISE_STEP, _ON)
    noise = np.zeros_like(odd)
    if cv2.countNonZero(_within(odd, _SPECKLE_STEP, _ON)) < _SPECKLED:
        return noise
    for window in (_NOISE_WINDOW, _NOISE_WINDOW[::-1]):
        dense = _within(cv2.blur(wild, window), round(_NOISE_SHARE * _ON), _ON)
        noise |= _closed(_opened(dense, WIDEST_FILLED + 1, WIDEST_FILLED + 1), *window)
    return _grown(noise, 2)


def _steps(levels: Image, known: Image | None) -> Image:
    """How much each pixel differs from the one below it."""
    steps = cv2.absdiff(levels[1:], levels[:-1])
    return steps if known is None else steps & known[1:] & known[:-1]


def _abruptness(steps: Image, reach: int, weight: float) -> Image:
    """What is left of each step after those `reach` rows away, on its calmer side, are taken."""
    padded = cv2.copyMakeBorder(steps, reach, reach, 0, 0, cv2.BORDER_REFLECT_101)
    calmer = cv2.min(padded[: -2 * reach], padded[2 * reach :])
    return cv2.addWeighted(steps, 1, calmer, -weight, 0)


def _has_seam(levels: Image, known: Image | None) -> bool:
    """Whether an abrupt step runs some way along the rows, as at the side of a line or block."""
    steps = _steps(levels, known)
    segments = steps.shape[1] // _SEAM_SEGMENT
    # Two linear reductions sample each segment, which is much faster than its true mean.
    for width in (2 * segments, segments):
        steps = cv2.resize(steps, (width, len(steps)))
    abrupt = _abruptness(steps, 2, 3)
    if cv2.erode(abrupt, _box(3, 1), borderValue=(0,)).max() >= _STRAIGHT_SEAM:
        return True
    slanted = cv2.dilate(abrupt, _box(1, 3))
    return bool(cv2.erode(slanted, _box(5, 1), borderValue=(0,)).max() >= _SLANTED_SEAM)


def _lines(levels: Image, known: Image | None) -> Image:
    """Long, thin runs of pixels along the rows, with an abrupt step above them and one below."""
    seams = _within(_abruptness(_steps(levels, known), 1, 2), _SEAM_STEP, _ON)
    seams = cv2.copyMakeBorder(seams, 1, 1, 0, 0, cv2.BORDER_CONSTANT, value=(0,))
    between = np.zeros_like(levels)
    for width in range(1, WIDEST_FILLED + 1):
        pairs = _within(cv2.blur(seams[:-width] & seams[width:], (_LINE_RUN, 1)), _ON // 2, _ON)
        for row in range(width):
            between[row : row + len(pairs)] |= pairs
    lines = np.zeros_like(levels)
    for window, part in _parts(between, _SHORTEST_LINE):
        if _is_line(part):
            lines[window] |= part
    # A line fades where the scene has its value, as a black one does in a warm eye.
    lines |= between & cv2.dilate(lines, _box(2 * _SHORTEST_LINE + 1, 1))
    return _closed(lines, _SHORTEST_LINE + 1, 1)


def _is_line(part: Image) -> bool:
    """Whether a thin shape is long and, unlike a fibre of cirrus, straight."""
    held = (part > 0).any(axis=0)
    if np.count_nonzero(held) < _SHORTEST_LINE:
        return False
    if np.count_nonzero(held) >= _LONGEST_FIBRE:
        return True
    columns = np.flatnonzero(held)
    for side in (part, part[::-1]):
        rows = side.argmax(axis=0)[held]
        slope, start = np.polyfit(columns, rows, 1)
        if np.mean(np.abs(rows - start - slope * columns) < 0.6) < 0.75:
            return False
    return True


def _blanks(levels: Image, gaps: Image | None, low: int, high: int) -> list[Image]:
    """Black or white areas, except those that a warm surface or a cold top fades into."""
    extreme = _within(levels, low, high)
    if gaps is not None:
        extreme = cv2.subtract(extreme, gaps)
    area = cv2.countNonZero(extreme)
    if area < _SMALLEST_BLANK:
        return []
    if area == extreme.size:
        return [extreme]
    if not low and area < _LARGEST_EYE and (_grown(levels, 2) & extreme).max() < _EYEWALL_EDGE:
        return []  # the usual case: a little warm sea, with no cold cloud beside it
    blank, value = np.zeros_like(levels), high if low else low
    for window, part in _parts(_closed(extreme, 3, 3), _SMALLEST_BLANK):
        edge = _edge(levels, gaps, window, part, value)
        maybe_eye = not low and cv2.countNonZero(part) < _LARGEST_EYE
        hard = edge >= (_EYEWALL_EDGE if maybe_eye else _HARD_EDGE)
        if hard or (edge >= _FAINT_EDGE and not maybe_eye and _is_straight(part)):
            blank[window] |= part
    return [_with_rim(blank)] if cv2.countNonZero(blank) else []


def _flats(levels: Image, gaps: Image | None, scale: _Scale) -> list[Image]:
    """Areas of any one value between black and white that end abruptly."""
    flat = _within(cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, _box(3, 3)), 0, 1)
    flat = _opened(flat & _within(levels, scale.black + 1, scale.white - 1), 3, 3)
    blank = np.zeros_like(levels)
    for window, core in _parts(flat, _SMALLEST_FLAT):
        value = round(cv2.mean(levels[window], core)[0])
        # In a JPEG, the blocks that the edge runs through are not flat.
        alike = _within(levels[window], value - _RINGING, value + _RINGING)
        part = _opened(_closed(alike & _grown(core, _JPEG_BLOCK), 3, 3), 3, 3)
        edge = _edge(levels, gaps, window, part, value, reach=1)
        if edge >= 2 * _HARD_EDGE or (edge >= _HARD_EDGE and _is_straight(part)):
            blank[window] |= part
    return [_with_rim(blank)] if cv2.countNonZero(blank) else []


def _with_rim(blank: Image) -> Image:
    """Add the pixels that are mixed with a large area. A line gets none, to spare an eye."""
    blank = _closed(blank, 5, 5)
    return blank | _grown(_opened(blank, WIDEST_FILLED + 1, WIDEST_FILLED + 1), 2)


def _edge(
    levels: Image,
    gaps: Image | None,
    window: tuple[slice, slice],
    part: Image,
    value: int,
    reach: int = 2,
) -> float:
    """How far the scene `reach` pixels outside an area typically is from the area's value."""
    ring = _grown(part, reach) > _grown(part, reach - 1)
    if gaps is not None:
        ring &= gaps[window] == 0
    contrast = np.sort(np.abs(levels[window][ring].astype(int) - value))
    return float(contrast[len(contrast) // 2]) if len(contrast) else 0.0


def _is_straight(part: Image) -> bool:
    """Whether most of an area's outline, apart from the frame's edge, is long straight sides."""
    outline = max(cv2.findContours(part, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=len)
    starts = cv2.approxPolyDP(outline, 2, closed=True)[:, 0]
    ends = np.roll(starts, 1, axis=0)
    last = np.array(part.shape[::-1]) - 1
    framed = (np.maximum(starts, ends) <= 2) | (np.minimum(starts, ends) >= last - 2)
    sides = np.hypot(*(starts - ends)[~framed.any(axis=1)].T)
    return bool(sides[sides >= _STRAIGHT_SIDE].sum() > 0.7 * sides.sum())


def _streaks(levels: Image, blank: Image) -> Image:
    """The band beside a large blank in which the last pixel of each scan line is repeated."""
    streaks = np.zeros_like(levels)
    large = _opened(blank, WIDEST_FILLED + 1, WIDEST_FILLED + 1)
    if not cv2.countNonZero(large):
        return streaks
    distance = cv2.distanceTransform(~large, cv2.DIST_L2, 3)
    smooth = cv2.GaussianBlur(levels, (5, 5), 0)
    east, south = cv2.spatialGradient(smooth)
    beside = (distance >= _STREAK_START) & (distance < _STREAK_SAMPLE)
    slopes = np.stack([east[beside], south[beside]]).astype(float)
    # Only directions count, so that a few sharp edges can neither make streaks nor hide them.
    slopes /= np.hypot(*slopes) + _CALM_SLOPE
    (along, across), directions = np.linalg.eigh(slopes @ slopes.T)
    if along >= _STREAK_RATIO**2 * across:
        return streaks
    change = np.abs(east * directions[0, 0] + south * directions[1, 0])
    rings = distance.astype(int).ravel()
    by_ring = np.bincount(rings, change.ravel()) / np.bincount(rings).clip(1)
    usual = by_ring[_STREAK_START:_STREAK_SAMPLE].mean()
    scene = np.flatnonzero(by_ring[_STREAK_SAMPLE:] > 2 * usual + 1)
    if len(scene):
        streaks[distance < _STREAK_SAMPLE + scene[0] + 2] = _ON
    return streaks


def _test_patterns(counts: Image, gaps: Image) -> Image:
    """Strips of flat steps cut off from the scene, which old satellites sent for calibration."""
    found = np.zeros_like(counts)
    if cv2.countNonZero(gaps) < _LARGEST_EYE:
        return found
    parts = list(_parts(~gaps, _SMALLEST_FLAT))
    for window, part in sorted(parts, key=lambda each: cv2.countNonZero(each[1]))[:-1]:
        spread = cv2.morphologyEx(counts[window], cv2.MORPH_GRADIENT, _box(3, 3))
        if cv2.mean(_within(spread, 0, 0), part)[0] > _ON / 2:
            found[window] |= part
    return found


def _parts(mask: Image, smallest: int) -> Iterator[tuple[tuple[slice, slice], Image]]:
    """Each connected area of at least `smallest` pixels: a window with room around it, and mask."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    room = _JPEG_BLOCK + 3
    for label in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] >= smallest) + 1:
        left, top, width, height, _ = stats[label]
        rows = slice(max(top - room, 0), top + height + room)
        columns = slice(max(left - room, 0), left + width + room)
        yield (rows, columns), (labels[rows, columns] == label) * np.uint8(_ON)


def _within(image: Image, low: int, high: int) -> Image:
    return cv2.inRange(image, (low,), (high,))


def _box(width: int, height: int) -> Image:
    return np.ones((height, width), np.uint8)


def _grown(mask: Image, pixels: int) -> Image:
    return cv2.dilate(mask, _box(2 * pixels + 1, 2 * pixels + 1))


def _opened(mask: Image, width: int, height: int) -> Image:
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, _box(width, height))


def _closed(mask: Image, width: int, height: int) -> Image:
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _box(width, height))
