"""Finding the pixels of a frame that are no data, and filling the small gaps that they leave.

Cloud is soft and ragged at the scale of a pixel, while damage is abrupt, and mostly straight or
flat. A level is about half a kelvin, whether it is a grey value or a count. Inside this module, a
mask is an image of 0 and 255, as OpenCV wants it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.units import NO_DATA

Image = NDArray[Any]
"""Always of bytes, which OpenCV's annotations cannot say."""

WIDEST_FILLED = 6
"""The widest line, in pixels, that is filled from its surroundings. A gap may be two wider."""

_ON = 255

_SEAM_STEP = 10  # levels from one row to the next, on top of what the texture explains
_SEAM_SAMPLES = 4  # the quick search takes every fourth pixel, and four of those as a segment
_STRAIGHT_SEAM, _SLANTED_SEAM = 16, 16  # levels, over three segments and over five
_SHORTEST_LINE, _LONGEST_FIBRE = 48, 200  # pixels
_LINE_RUN = 11  # a slanted line stays in one row for about this many pixels

_SPECK_STEP = 100  # levels from the neighbours' median
_SPECKLE_STEP = 50  # the same, in a frame that is known to be speckled
_SPECKLED = 20  # specks
_NOISE_STEP, _NOISE_RUN = 26, 25  # the mean of such steps, over this many pixels in a line
_SCRATCH_STEP, _SHORTEST_SCRATCH = 60, 30  # levels from the median of 5 × 5; pixels
_ROW_SPREAD, _ROW_STEP = 4, 12  # levels: along a constant row, and from it to the scene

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
    false = _test_patterns(counts, gaps)
    if found is not None:
        false |= found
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

    odd: Image = cv2.absdiff(levels, cv2.medianBlur(levels, 3))
    if known is not None:
        odd &= known
    rough = False
    if odd.max() >= _SPECK_STEP:
        found.append(_specks(levels, odd, scale))
        rough = cv2.countNonZero(_within(odd, _SPECKLE_STEP, _ON)) >= _SPECKLED
    if rough:
        noise = _noise(odd)
        if cv2.countNonZero(noise) > noise.size / 2:
            return None  # not a damaged picture but none at all, as `problem_of` will say
        found.append(noise)

    turned, known_turned = cv2.transpose(levels), None if known is None else cv2.transpose(known)
    across, down = _has_upright_seam(turned, known_turned), _has_upright_seam(levels, known)
    if across:
        found.append(_lines(levels, known))
    if down:
        found.append(cv2.transpose(_lines(turned, known_turned)))
    if rough or across or down:
        found.append(_scratches(levels, known))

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
    if np.count_nonzero(far & _within(cv2.max(above, below), _SPECKLE_STEP, _ON)) >= _SPECKLED:
        return _within(odd, _SPECKLE_STEP, _ON)
    slack = 3 * _RINGING
    specks = far & ~_within(levels, scale.black + slack, scale.white - slack)
    if np.count_nonzero(specks) >= _SPECKLED / 2:
        return specks
    # Some sensors leave a few in every frame. They matter only if they could pass for an eye.
    core = tuple(slice(side // 3, side - side // 3) for side in levels.shape)
    false_eyes = np.zeros_like(specks)
    false_eyes[core] = specks[core] & _within(levels[core], 0, scale.black + slack)
    return false_eyes


def _noise(odd: Image) -> Image:
    """Lines and patches in which most pixels have nothing to do with their neighbours."""
    noise = np.zeros_like(odd)
    capped = odd.clip(max=_SPECKLE_STEP)  # or a few specks would count as a line
    for run in ((_NOISE_RUN, 1), (1, _NOISE_RUN)):
        noise |= _closed(_within(cv2.blur(capped, run), _NOISE_STEP, _ON), *run)
    return _with_rim(noise)


def _scratches(levels: Image, known: Image | None) -> Image:
    """Thin lines at any angle, which differ from both their sides far more than cloud does."""
    thin = _within(cv2.absdiff(levels, cv2.medianBlur(levels, 5)), _SCRATCH_STEP, _ON)
    if known is not None:
        thin &= known
    scratches = np.zeros_like(levels)
    for window, part in _parts(thin, _SHORTEST_SCRATCH):
        if max(cv2.boundingRect(part)[2:]) >= _SHORTEST_SCRATCH:
            scratches[window] |= part
    return scratches


def _abruptness(steps: Image, reach: int, weight: float) -> Image:
    """What is left of each step after those `reach` columns away, on its calmer side, are taken."""
    padded = cv2.copyMakeBorder(steps, 0, 0, reach, reach, cv2.BORDER_REFLECT_101)
    calmer = cv2.min(padded[:, : -2 * reach], padded[:, 2 * reach :])
    return cv2.addWeighted(steps, 1, calmer, -weight, 0)


def _has_upright_seam(levels: Image, known: Image | None) -> bool:
    """Whether an abrupt step runs some way down the columns, as at the side of a line or block."""
    rows = slice(0, len(levels) - len(levels) % _SEAM_SAMPLES**2, _SEAM_SAMPLES)
    steps: Image = cv2.absdiff(levels[rows, 1:], levels[rows, :-1])
    if known is not None:
        steps &= known[rows, 1:] & known[rows, :-1]
    totals = steps.reshape(-1, _SEAM_SAMPLES, steps.shape[1]).sum(axis=1, dtype=np.uint16)
    abrupt = _abruptness((totals // _SEAM_SAMPLES).astype(np.uint8), 2, 3)
    if cv2.erode(abrupt, _box(1, 3), borderValue=(0,)).max() >= _STRAIGHT_SEAM:
        return True
    slanted = cv2.dilate(abrupt, _box(3, 1))
    return bool(cv2.erode(slanted, _box(1, 5), borderValue=(0,)).max() >= _SLANTED_SEAM)


def _lines(levels: Image, known: Image | None) -> Image:
    """Dropped rows, and long, thin runs along the rows with an abrupt step above and below."""
    steps: Image = cv2.absdiff(levels[1:], levels[:-1])
    if known is not None:
        steps &= known[1:] & known[:-1]
    dropped = _constant_rows(levels, steps)
    seams = cv2.transpose(_abruptness(cv2.transpose(steps), 1, 2))
    seams[dropped[1:] | dropped[:-1]] = 0  # or the rows between two dropped ones would be a line
    between = _between(np.pad(seams, ((1, 1), (0, 0))))
    lines = np.zeros_like(levels)
    for window, part in _parts(between, _SHORTEST_LINE):
        if _is_line(part):
            lines[window] |= part
    if cv2.countNonZero(lines):
        # A line fades where the scene has its value, as a black one does in a warm eye.
        lines |= between & cv2.dilate(lines, _box(2 * _SHORTEST_LINE + 1, 3))
        lines = _closed(lines, _SHORTEST_LINE + 1, 1)
    # Some real frames have a dark outermost row, which does no harm.
    dropped[[0, -1]] &= dropped[[1, -2]]
    lines[dropped] = _ON
    return lines


def _between(seams: Image) -> Image:
    """Runs of pixels that have a seam close above them and one close below."""
    between = np.zeros_like(seams[1:])
    busy = cv2.blur(_within(seams, _SEAM_STEP, _ON), (_LINE_RUN, 1)).max(axis=1) >= _ON // 2
    for width in range(1, WIDEST_FILLED + 1):
        rows = np.flatnonzero(busy[:-width] & busy[width:])
        if not len(rows):
            continue
        top, bottom = seams[rows], seams[rows + width]
        # The two must be alike, or a line's side would pair with any cloud edge near it.
        both = cv2.addWeighted(cv2.min(top, bottom), 1.25, cv2.max(top, bottom), -0.25, 0)
        pairs = _within(cv2.blur(_within(both, _SEAM_STEP, _ON), (_LINE_RUN, 1)), _ON // 2, _ON)
        for offset in range(width):
            between[rows + offset] |= pairs
    return between


def _constant_rows(levels: Image, steps: Image) -> NDArray[np.bool_]:
    """Runs of rows of one value that, unlike open sea, end in a step."""
    values = levels[:, ::2].astype(np.float32)
    constant = np.abs(values - values.mean(axis=1, keepdims=True)).mean(axis=1) <= _ROW_SPREAD
    step_above = np.pad(steps.mean(axis=1), 1)
    for start, stop in np.flatnonzero(np.diff(constant, prepend=False, append=False)).reshape(
        -1, 2
    ):
        constant[start:stop] = max(step_above[start], step_above[stop]) >= _ROW_STEP
    return np.asarray(constant)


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
    east, south = cv2.spatialGradient(cv2.GaussianBlur(levels, (5, 5), 0))
    beside = _grown(large, _STREAK_SAMPLE - 1) > _grown(large, _STREAK_START - 1)
    slopes = np.stack([east[beside], south[beside]]).astype(float)
    # Only directions count, so that a few sharp edges can neither make streaks nor hide them.
    slopes /= np.hypot(*slopes) + _CALM_SLOPE
    (along, across), directions = np.linalg.eigh(slopes @ slopes.T)
    if along >= _STREAK_RATIO**2 * across:
        return streaks
    distance = cv2.distanceTransform(~large, cv2.DIST_L2, 3)
    change = np.abs(east * directions[0, 0] + south * directions[1, 0])
    rings = distance.astype(int).ravel()
    by_ring = np.bincount(rings, change.ravel()) / np.bincount(rings).clip(1)
    if len(by_ring) <= _STREAK_SAMPLE:
        return streaks
    usual = by_ring[_STREAK_START:_STREAK_SAMPLE].mean()
    scene = np.flatnonzero(by_ring[_STREAK_SAMPLE:] > 2 * usual + 1)
    if len(scene):
        streaks[distance < _STREAK_SAMPLE + scene[0] + 2] = _ON
    return streaks


def _test_patterns(counts: Image, gaps: Image) -> Image:
    """Strips of flat steps cut off from the scene, which old satellites sent for calibration."""
    found = np.zeros_like(counts)
    parts = list(_parts(~gaps, _SMALLEST_FLAT))
    for window, part in sorted(parts, key=lambda each: cv2.countNonZero(each[1]))[:-1]:
        spread = cv2.morphologyEx(counts[window], cv2.MORPH_GRADIENT, _box(3, 3))
        if cv2.mean(_within(spread, 0, 0), part)[0] > _ON / 2:
            found[window] |= part
    return found


def _parts(mask: Image, smallest: int) -> Iterator[tuple[tuple[slice, slice], Image]]:
    """Each connected area of at least `smallest` pixels: a window with room around it, and mask."""
    # On a sparse mask, tracing outlines is ten times as fast as labelling every pixel.
    outlines, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    room = _JPEG_BLOCK + 3
    for index, outline in enumerate(outlines):
        left, top, width, height = cv2.boundingRect(outline)
        if width * height < smallest or family[0, index, 3] >= 0:  # too small, or a hole
            continue
        rows = slice(max(top - room, 0), top + height + room)
        columns = slice(max(left - room, 0), left + width + room)
        part = np.zeros_like(mask[rows, columns])
        cv2.fillPoly(part, [outline], (_ON,), offset=(-columns.start, -rows.start))
        part &= mask[rows, columns]
        if cv2.countNonZero(part) >= smallest:
            yield (rows, columns), part


def _within(image: Image, low: int, high: int) -> Image:
    return cv2.inRange(image, np.array([float(low)]), np.array([float(high)]))


def _box(width: int, height: int) -> Image:
    return np.ones((height, width), np.uint8)


def _grown(mask: Image, pixels: int) -> Image:
    return cv2.dilate(mask, _box(2 * pixels + 1, 2 * pixels + 1))


def _opened(mask: Image, width: int, height: int) -> Image:
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, _box(width, height))


def _closed(mask: Image, width: int, height: int) -> Image:
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _box(width, height))
