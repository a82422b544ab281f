"""The centre fix: an eye if there is one, else the point that the cloud bands curve around."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.field import Field, chill_field, window

_SEARCH = 48
_STEP = 3
_SWIRL_REACH = 24
_WALL_RADII = (3, 5, 8, 12, 17, 23)
_MIN_EYE_SCORE = 8.0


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


def _bell(reach: int, sigma: float) -> Field:
    line = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return np.outer(line, line).astype(np.float32)


def _swirl_kernels() -> tuple[Field, Field]:
    y, x = np.ogrid[-_SWIRL_REACH : _SWIRL_REACH + 1, -_SWIRL_REACH : _SWIRL_REACH + 1]
    radius = np.hypot(x, y)
    weight = (radius > 1) * (1 - radius / _SWIRL_REACH).clip(0) / (radius + 3)
    turn = 2 * np.arctan2(y, x)
    weight /= weight.sum()
    return (weight * np.cos(turn)).astype(np.float32), (weight * np.sin(turn)).astype(np.float32)


def _ring(radius: int) -> NDArray[np.uint8]:
    ring = np.zeros((2 * radius + 1,) * 2, np.uint8)
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    rows, columns = (radius * (1 + np.array([np.sin(angles), np.cos(angles)]))).round().astype(int)
    ring[rows, columns] = 1
    return ring


_SWIRL_KERNELS = _swirl_kernels()
_RINGS = [_ring(radius) for radius in _WALL_RADII]
_SWIRL_PRIOR = _bell(_SEARCH // _STEP, 30 / _STEP)
_EYE_PRIOR = _bell(_SEARCH, 45)
_NEAR_SWIRL = _bell(2 * _SEARCH, 14)


def locate(kelvin_map: NDArray[np.uint8]) -> Centre:
    """The centre of the storm, which must lie within about 190 km of the middle of the map."""
    return fix_centre(chill_field(kelvin_map)).centre


def fix_centre(chill: Field) -> Fix:
    """Weigh the eye search and the curvature of the clouds, both favouring the middle."""
    middle_x, middle_y = chill.shape[1] // 2, chill.shape[0] // 2
    swirl = _swirl(chill, middle_x, middle_y)
    # The floor keeps the fix in the middle when nothing curves.
    _, _, _, peak = cv2.minMaxLoc((swirl.clip(0) + 0.1) * _SWIRL_PRIOR)
    swirl_x, swirl_y = _STEP * peak[0], _STEP * peak[1]
    strength = float(swirl[peak[1], peak[0]])

    margin = _WALL_RADII[-1]
    patch = cv2.GaussianBlur(window(chill, middle_x, middle_y, _SEARCH + margin), (3, 3), 0.6)
    levels = cv2.convertScaleAbs(patch, alpha=2)
    searched = (slice(margin, -margin),) * 2
    wall = np.max([cv2.erode(levels, ring)[searched] for ring in _RINGS], axis=0) / np.float32(2)
    depth = wall - patch[searched]
    near = _NEAR_SWIRL[2 * _SEARCH - swirl_y :, 2 * _SEARCH - swirl_x :][: len(wall), : len(wall)]
    # A gap between bands is as warm as an eye, but its wall is low and nothing curves around it.
    scores = depth * ((wall - 30) / 50).clip(0, 1) * near * _EYE_PRIOR
    _, score, _, (x, y) = cv2.minMaxLoc(scores)
    left, top = middle_x - _SEARCH, middle_y - _SEARCH
    if score < _MIN_EYE_SCORE:
        return Fix(Centre(left + swirl_x, top + swirl_y, 0.0), score, strength)

    inside = (patch < wall[y, x] - depth[y, x] / 2).astype(np.uint8)
    cv2.floodFill(inside, None, (x + margin, y + margin), 2)
    eye = cv2.moments((inside == 2).astype(np.uint8))
    centre = Centre(
        left - margin + eye["m10"] / eye["m00"],
        top - margin + eye["m01"] / eye["m00"],
        float(np.sqrt(eye["m00"] / np.pi)),
    )
    return Fix(centre, score, strength)


def _swirl(chill: Field, x: int, y: int) -> Field:
    """For each candidate centre, how far the gradients around it are radial, from −1 to 1."""
    reach = _SEARCH + _STEP * _SWIRL_REACH + 1
    smooth = cv2.blur(window(chill, x, y, reach), (_STEP, _STEP))
    coarse = np.ascontiguousarray(smooth[1::_STEP, 1::_STEP])
    dx, dy = (cv2.Sobel(coarse, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    # Faint low cloud counts almost as much as the edge of a cold top: it marks a sheared centre.
    norm = dx * dx + dy * dy + 1
    doubled = ((dx * dx - dy * dy) / norm, 2 * dx * dy / norm)
    cosine, sine = (
        cv2.matchTemplate(part, kernel, cv2.TM_CCORR)
        for part, kernel in zip(doubled, _SWIRL_KERNELS, strict=True)
    )
    return np.asarray(cosine + sine, np.float32)
