"""The centre fix: an eye if there is one, else the point that the cloud bands curve around."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.field import Field, chill_field, window

_SEARCH = 48
_STEP = 3
_CANDIDATES = np.arange(-_SEARCH, _SEARCH + 1, _STEP, dtype=np.float32)
_REACH = 30
"""In steps: how far from a candidate the cloud counts."""
_COARSE_SIDE = len(_CANDIDATES) + 2 * _REACH
_MIN_EYE_SCORE = 8.0
_POSITION_ERROR = 16
"""Pixels: how far a live position or a frame's middle is taken to be off, along each axis."""


class Centre(NamedTuple):
    """A storm's centre, in map pixels."""

    x: float
    y: float
    eye_radius: float
    """0 where there is no eye."""


class Fix(NamedTuple):
    """A centre with the evidence for it."""

    centre: Centre
    eye_score: float
    swirl: float
    doubt: float = 0.0
    """The spread of the likely centres of the swirl, in pixels."""


def _bell(reach: int, sigma: float, x: float = 0, y: float = 0) -> Field:
    across, down = (
        np.exp(-0.5 * ((np.arange(-reach, reach + 1) - at) / sigma) ** 2) for at in (x, y)
    )
    return np.outer(down, across).astype(np.float32)


def _radial_kernels(reach: int, inner: int, power: float, padded: int = 0) -> Field:
    """Weights that tell, from gradients' doubled angles, how far they point to the middle."""
    y, x = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    radius, turn = np.hypot(x, y), 2 * np.arctan2(y, x)
    weight = (radius > inner) * (1 - radius / reach).clip(0) / (radius + 3) ** power
    kernels = weight / weight.sum() * np.array([np.cos(turn), np.sin(turn)])
    margin = (max(padded - reach, 0),) * 2
    return np.pad(kernels, ((0, 0), margin, margin)).astype(np.float32)


def _spectrum(field: Field) -> cv2.typing.MatLike:
    """Of a field that is padded to a size that is quick to transform."""
    spare = cv2.getOptimalDFTSize(_COARSE_SIDE) - len(field)
    return cv2.dft(cv2.copyMakeBorder(field, 0, spare, 0, spare, cv2.BORDER_CONSTANT))


def _blur_at_candidates(sigma: float) -> Field:
    """A Gaussian blur along one axis as a matrix, with a row for each candidate only."""
    blur = cv2.GaussianBlur(np.eye(_COARSE_SIDE, dtype=np.float32), (1, 0), 0, sigmaY=sigma)
    return np.asarray(blur[_REACH:-_REACH], np.float32)


def _ring(radius: int) -> NDArray[np.uint8]:
    ring = np.zeros((2 * radius + 1,) * 2, np.uint8)
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    rows, columns = (radius * (1 + np.array([np.sin(angles), np.cos(angles)]))).round().astype(int)
    ring[rows, columns] = 1
    return ring


# These weights make the score a log likelihood of the best-track position, in frames without an
# eye: rings of cloud out to 360 km, and cloud that is colder around the point than near it.
_RINGS_OF_CLOUD = (
    1.4 * _radial_kernels(8, 1, 1, _REACH)
    + 0.6 * _radial_kernels(16, 1, 1, _REACH)
    + 16.7 * _radial_kernels(_REACH, 6, 0.5, _REACH)
)
_RING_SPECTRA = list(map(_spectrum, _RINGS_OF_CLOUD))
_CHILL_AROUND = [
    (weight, _blur_at_candidates(sigma)) for weight, sigma in ((0.025, 2), (-0.065, 5), (0.048, 10))
]
_EXPECTED = _bell(_SEARCH // _STEP, _POSITION_ERROR / _STEP)
_WALLS = [_ring(radius) for radius in (2, 3, 5, 7, 10, 14, 19)]

_NEAR_REACH = 24
_NEAR_KERNELS = _radial_kernels(_NEAR_REACH, 1, 1)
_NEAR_WALLS = [_ring(radius) for radius in (3, 5, 8, 12, 17, 23)]


def locate(kelvin_map: NDArray[np.uint8]) -> Centre:
    """The centre of the storm, which must lie within about 190 km of the middle of the map."""
    return fix_centre(chill_field(kelvin_map)).centre


def fix_centre(chill: Field) -> Fix:
    """The mean of the likely centres, so that no one cloud decides; or else an eye near it."""
    patch = _middle(chill, _SEARCH + _STEP * _REACH + 1)
    doubled = _doubled_angles(cv2.GaussianBlur(patch, (5, 5), 0.7), 0.1)
    scores, coarse = _circling(doubled), _reduced(patch)
    for weight, blur in _CHILL_AROUND:
        scores += weight * (blur @ coarse @ blur.T)

    likely = np.exp(scores - scores.max()) * _EXPECTED
    likely /= likely.sum()
    across, down = likely.sum(axis=0), likely.sum(axis=1)
    x, y = float(across @ _CANDIDATES), float(down @ _CANDIDATES)
    doubt = float(np.sqrt(across @ (_CANDIDATES - x) ** 2 + down @ (_CANDIDATES - y) ** 2))
    centre, score = _eye_or(chill, x, y, _WALLS, _bell(_SEARCH, 14, x, y))
    return Fix(centre, score, float((likely * scores).sum()), doubt)


def fix_near_middle(chill: Field) -> Fix:
    """For a map whose middle is a best-track position: the tightest swirl or eye near it."""
    coarse = _reduced(_middle(chill, _SEARCH + _STEP * _NEAR_REACH + 1))
    swirl = _radial(_doubled_angles(coarse, 1), _NEAR_KERNELS)
    # The floor keeps the fix in the middle when nothing curves.
    _, _, _, peak = cv2.minMaxLoc((swirl.clip(0) + 0.1) * _bell(_SEARCH // _STEP, 30 / _STEP))
    x, y = (_STEP * at - _SEARCH for at in peak)
    expected = _bell(_SEARCH, 14, x, y) * _bell(_SEARCH, 45)
    return Fix(*_eye_or(chill, x, y, _NEAR_WALLS, expected), float(swirl[peak[1], peak[0]]))


def _middle(chill: Field, reach: int) -> Field:
    return window(chill, chill.shape[1] // 2, chill.shape[0] // 2, reach)


def _reduced(field: Field) -> Field:
    rows = field[0::_STEP] + field[1::_STEP] + field[2::_STEP]
    return np.asarray((rows[:, 0::_STEP] + rows[:, 1::_STEP] + rows[:, 2::_STEP]) / 9, np.float32)


def _doubled_angles(field: cv2.typing.MatLike, faintest: float) -> list[Field]:
    """Faint low cloud counts almost as much as a cold top's edge: it marks a sheared centre."""
    dx, dy = (
        np.asarray(cv2.Sobel(field, cv2.CV_32F, *order, scale=1 / 8), np.float32)
        for order in ((1, 0), (0, 1))
    )
    sine = dx * dy
    across, down = np.square(dx, out=dx), np.square(dy, out=dy)
    norm = np.asarray(cv2.addWeighted(across, 1, down, 1, faintest), np.float32)
    across -= down
    sine += sine
    return [np.divide(across, norm, out=across), np.divide(sine, norm, out=sine)]


def _circling(doubled: list[Field]) -> Field:
    """`_radial` with the rings of cloud, whose spectra are known."""
    cosine, sine = (
        cv2.mulSpectrums(_spectrum(_reduced(part)), rings, 0, conjB=True)
        for part, rings in zip(doubled, _RING_SPECTRA, strict=True)
    )
    scores = cv2.idft(cosine + sine, flags=cv2.DFT_SCALE | cv2.DFT_REAL_OUTPUT)
    return np.array(scores[: len(_CANDIDATES), : len(_CANDIDATES)], np.float32)


def _radial(doubled: list[Field], kernels: Field) -> Field:
    cosine, sine = (
        cv2.matchTemplate(part, kernel, cv2.TM_CCORR)
        for part, kernel in zip(doubled, kernels, strict=True)
    )
    return np.asarray(cosine + sine, np.float32)


def _eye_or(
    chill: Field, x: float, y: float, walls: list[NDArray[np.uint8]], expected: Field
) -> tuple[Centre, float]:
    """A warm spot within a closed cold ring, or else the point this far from the middle."""
    middle_x, middle_y, margin = chill.shape[1] // 2, chill.shape[0] // 2, len(walls[-1]) // 2
    patch = cv2.GaussianBlur(_middle(chill, _SEARCH + margin), (3, 3), 0.6)
    levels = cv2.convertScaleAbs(patch, alpha=2)
    searched = (slice(margin, -margin),) * 2
    wall = np.max([cv2.erode(levels, ring)[searched] for ring in walls], axis=0) / np.float32(2)
    depth = wall - patch[searched]
    # A gap between bands is as warm as an eye, but its wall is low and nothing curves around it.
    _, score, _, (column, row) = cv2.minMaxLoc(depth * ((wall - 30) / 50).clip(0, 1) * expected)
    if score < _MIN_EYE_SCORE:
        return Centre(middle_x + x, middle_y + y, 0.0), score

    inside = (patch < wall[row, column] - depth[row, column] / 2).astype(np.uint8)
    cv2.floodFill(inside, None, (column + margin, row + margin), 2)
    eye = cv2.moments((inside == 2).astype(np.uint8))
    centre = Centre(
        middle_x - _SEARCH - margin + eye["m10"] / eye["m00"],
        middle_y - _SEARCH - margin + eye["m01"] / eye["m00"],
        float(np.sqrt(eye["m00"] / np.pi)),
    )
    return centre, score
