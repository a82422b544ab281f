"""The default features: the storm's structure in polar coordinates about its centre."""

from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.centre import Fix, fix_centre
from skyfold.cyclone.field import SEA_KELVIN, Field, chill_field
from skyfold.cyclone.units import KM_PER_PIXEL

_ANGLES, _RADII = 96, 160
_KM = np.arange(_RADII, dtype=np.float32) * KM_PER_PIXEL
_THETA = np.linspace(0, 2 * np.pi, _ANGLES, endpoint=False, dtype=np.float32)
_EAST = np.outer(_KM / KM_PER_PIXEL, np.cos(_THETA))
_SOUTH = np.outer(_KM / KM_PER_PIXEL, np.sin(_THETA))
_WAVES = np.array([f(n * _THETA) for n in (1, 2) for f in (np.cos, np.sin)]).T * (2 / _ANGLES)
_ONES = np.ones(_ANGLES, np.float32)
_ARC = np.maximum(_KM / KM_PER_PIXEL, 1)[:, None] * np.float32(2 * np.pi / _ANGLES)


class _Zones:
    """Annuli between given radii in km, over which radial profiles are averaged."""

    def __init__(self, *edges: int) -> None:
        inside = np.array([(low <= _KM) & (high > _KM) for low, high in pairwise(edges)])
        self._weights = inside / inside.sum(axis=1, keepdims=True)
        self._suffixes = [f"_{low}_{high}km" for low, high in pairwise(edges)]

    def average(self, profiles: dict[str, Field], prefix: str = "") -> dict[str, float]:
        means = np.array(list(profiles.values())) @ self._weights.T
        names = [prefix + name + suffix for name in profiles for suffix in self._suffixes]
        return dict(zip(names, means.ravel().tolist(), strict=True))


_FINE = _Zones(0, 16, 32, 52, 80, 116, 160, 220, 300, 400, 520)
_MEDIUM = _Zones(0, 40, 80, 130, 190, 270, 380, 520)
_BROAD = _Zones(0, 52, 116, 220, 400, 640)
_COLD_CELSIUS = (0, -30, -50, -62, -72)


def _chill(celsius: float) -> float:
    return SEA_KELVIN - 273.15 - celsius


def structure_features(kelvin_map: NDArray[np.uint8]) -> dict[str, float]:
    """Eye, closed ring, radial profiles, asymmetry, organisation and banding of one frame."""
    chill = chill_field(kelvin_map)
    fix = fix_centre(chill)
    x, y, _ = fix.centre
    middle_x, middle_y = chill.shape[1] // 2, chill.shape[0] // 2
    half = np.asarray(cv2.pyrDown(chill), np.float32)
    blurred = np.asarray(cv2.GaussianBlur(half, (7, 7), 1.1), np.float32)
    sharp, polar = _polar(chill, x, y), _polar(half, x, y, 0.5)
    about_middle = _polar(half, middle_x, middle_y, 0.5)
    levels = _levels(sharp)
    return {
        **_core(fix, sharp, levels),
        **_FINE.average(levels),
        **_BROAD.average(_asymmetry(polar) | _cover(polar)),
        **_MEDIUM.average(_organisation(polar)),
        **_MEDIUM.average(_organisation(_polar(blurred, x, y, 0.5)), "coarse_"),
        **_banding(polar),
        "middle_offset_km": KM_PER_PIXEL * float(np.hypot(x - middle_x, y - middle_y)),
        **_BROAD.average(_levels(about_middle) | _asymmetry(about_middle), "middle_"),
        **_MEDIUM.average(_organisation(about_middle), "middle_"),
        **_shear(about_middle),
    }


def _polar(field: Field, x: float, y: float, scale: float = 1) -> Field:
    """One row for each radius and one column for each angle."""
    columns, rows = (_EAST + x) * scale, (_SOUTH + y) * scale
    polar = cv2.remap(field, columns, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
    return np.asarray(polar, np.float32)


def _levels(polar: Field) -> dict[str, Field]:
    ranked = np.sort(polar, axis=1)
    return {
        "chill": polar.mean(axis=1),
        "spread": polar.std(axis=1),
        "warm_side": ranked[:, _ANGLES // 10],
        "cold_side": ranked[:, -1 - _ANGLES // 10],
    }


def _asymmetry(polar: Field) -> dict[str, Field]:
    waves = polar @ _WAVES
    first, second = np.hypot(waves[:, ::2], waves[:, 1::2]).T
    return {"wave1": first, "wave2": second}


def _cover(polar: Field) -> dict[str, Field]:
    return {
        f"cover{-celsius}": (polar > _chill(celsius)).mean(axis=1, dtype=np.float32)
        for celsius in _COLD_CELSIUS
    }


def _organisation(polar: Field) -> dict[str, Field]:
    """How far the gradients are radial, as they are in a storm drawn out into rings.

    The deviation angle lies between the gradient and the radial. Its mean sine is the pitch of
    the bands, whose sign is that of the hemisphere.
    """
    wrapped = cv2.copyMakeBorder(polar, 0, 0, 1, 1, cv2.BORDER_WRAP)
    around = np.asarray(wrapped[:, 2:] - wrapped[:, :-2], np.float32) / (2 * _ARC)
    outward = np.asarray(cv2.Sobel(polar, cv2.CV_32F, 0, 1, ksize=1, scale=0.5), np.float32)
    power = outward * outward + around * around + 0.02
    along = np.abs(around)
    deviation = cv2.phase(np.abs(outward), along)
    # Low cloud is rough whatever the storm does, so high cloud counts most.
    high = ((polar - 30) / 30).clip(0, 1) + 0.03
    high /= (high @ _ONES)[:, None]
    return {
        "deviation_variance": (deviation * deviation) @ _ONES / _ANGLES,
        "pitch": (high * outward * around / power) @ _ONES * 2,
        "warming": (outward / np.sqrt(power)) @ _ONES / -_ANGLES,
        "ring_texture": np.log((high * along) @ _ONES + 0.05),
    }


def _core(fix: Fix, polar: Field, levels: dict[str, Field]) -> dict[str, float]:
    core = slice(0, 38)
    closed = polar[core].min(axis=1)
    ring = 3 + int(closed[3:].argmax())
    eye = float(polar[: max(3, int(fix.centre.eye_radius))].min())
    wall = float(levels["chill"][core].max())
    contrast = max(float(closed[ring]) - eye, 0.0)
    features = {
        "eye_score": max(fix.eye_score, 0.0),
        "swirl": fix.swirl,
        "eye_seen": float(fix.centre.eye_radius > 0),
        "eye_radius_km": KM_PER_PIXEL * fix.centre.eye_radius,
        "eye_kelvin": SEA_KELVIN - eye,
        "eye_contrast": contrast,
        "eye_contrast_root": float(np.sqrt(contrast)),
        "eye_power": contrast * max(float(closed[ring]) - 60, 0) / 40,
        "closed_ring_chill": float(closed[ring]),
        "closed_ring_km": float(_KM[ring]),
        "wall_chill": wall,
        "wall_km": float(_KM[levels["chill"][core].argmax()]),
        "wall_contrast": wall - float(levels["chill"][:2].mean()),
        "wall_steepness": float(np.diff(levels["chill"][core]).max()),
    }
    for celsius in _COLD_CELSIUS:
        width = np.count_nonzero(levels["warm_side"] > _chill(celsius))
        features[f"closed{-celsius}_width_km"] = KM_PER_PIXEL * float(width)
    return features


def _spirals() -> NDArray[np.intp]:
    """Indices into a polar field along 10° log spirals: sense, starting angle, step."""
    steps = np.arange(0, 2 * _ANGLES, 2)
    radii = (10 * np.exp(np.tan(np.radians(10)) * steps * 2 * np.pi / _ANGLES)).astype(np.intp)
    starts = np.arange(0, _ANGLES, 4)[:, None]
    return np.array([radii * _ANGLES + (starts + sense * steps) % _ANGLES for sense in (1, -1)])


_SPIRALS = _spirals()


def _banding(polar: Field) -> dict[str, float]:
    """Dvorak's curved band: the longest unbroken run of cold cloud along a spiral, in turns."""
    along = polar.take(_SPIRALS)
    steps = np.arange(1, along.shape[-1] + 1, dtype=np.int16)
    features = {}
    for celsius in _COLD_CELSIUS[1:4]:
        last_gap = np.maximum.accumulate(steps * (along < _chill(celsius)), axis=-1)
        features[f"band{-celsius}_turns"] = float((steps - last_gap).max()) * 2 / _ANGLES
    return features


def _shear(polar: Field) -> dict[str, float]:
    features = {}
    for celsius in _COLD_CELSIUS[1:4]:
        cold = (polar[:100] > _chill(celsius)).any(axis=1)
        features[f"middle_gap{-celsius}_km"] = float(_KM[cold.argmax() if cold.any() else 100])
    return features
