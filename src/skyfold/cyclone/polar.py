"""A storm in polar coordinates, and profiles of it: one row for each radius."""

from functools import cache
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.field import SEA_KELVIN, Field
from skyfold.cyclone.units import KM_PER_PIXEL

ANGLES, MOST_RADII = 96, 160
KM = np.arange(MOST_RADII, dtype=np.float32) * KM_PER_PIXEL
COLD_CELSIUS = (0, -30, -50, -62, -72)

_THETA = np.linspace(0, 2 * np.pi, ANGLES, endpoint=False, dtype=np.float32)
_EAST = np.outer(KM / KM_PER_PIXEL, np.cos(_THETA))
_SOUTH = np.outer(KM / KM_PER_PIXEL, np.sin(_THETA))
_WAVES = np.array([f(n * _THETA) for n in (1, 2) for f in (np.cos, np.sin)]).T * (2 / ANGLES)
_ONES = np.ones(ANGLES, np.float32)
_ARC = np.maximum(KM / KM_PER_PIXEL, 1)[:, None] * np.float32(2 * np.pi / ANGLES)
_TYPICAL_CHILL = 70
_CLOUD_CHILL = {"low": (-1, 25), "middle": (25, 60), "high": (60, 200)}

Profiles = dict[str, Field]


class Zones:
    """Annuli between given radii in km, over which radial profiles are averaged."""

    def __init__(self, *edges: int) -> None:
        inside = np.array([(low <= KM) & (high > KM) for low, high in pairwise(edges)])
        self._weights = inside / inside.sum(axis=1, keepdims=True)
        self._suffixes = tuple(f"_{low}_{high}km" for low, high in pairwise(edges))

    def average(self, profiles: Profiles, prefix: str = "") -> dict[str, float]:
        """A feature for each profile and annulus."""
        values = np.array(list(profiles.values()))
        means = values @ self._weights[:, : values.shape[1]].T
        names = _names(prefix, tuple(profiles), self._suffixes)
        return dict(zip(names, means.ravel().tolist(), strict=True))


@cache
def _names(prefix: str, profiles: tuple[str, ...], suffixes: tuple[str, ...]) -> list[str]:
    return [prefix + name + suffix for name in profiles for suffix in suffixes]


def chill_of(celsius: float) -> float:
    """Kelvin below a tropical sea."""
    return SEA_KELVIN - 273.15 - celsius


def unrolled(field: Field, x: float, y: float, scale: float = 1, radii: int = MOST_RADII) -> Field:
    """A field about a point. `scale` is the field's size against the map's."""
    columns, rows = (_EAST[:radii] + x) * scale, (_SOUTH[:radii] + y) * scale
    polar = cv2.remap(field, columns, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
    return np.asarray(polar, np.float32)


def without_gaps(polar: Field, missing: NDArray[np.bool_]) -> Field:
    """Where a ring has no data, its opposite side stands in, so that real cloud is measured."""
    return np.where(missing, np.roll(polar, ANGLES // 2, axis=1), polar) if missing.any() else polar


def levels(polar: Field) -> Profiles:
    """The mean, the SD, and the 10th and 90th percentile around each ring."""
    ranked, mean = np.sort(polar, axis=1), polar.mean(axis=1)
    return {
        "chill": mean,
        "spread": np.sqrt(np.square(polar - mean[:, None]) @ _ONES / ANGLES),
        "warm_side": ranked[:, ANGLES // 10],
        "cold_side": ranked[:, -1 - ANGLES // 10],
    }


def asymmetry(polar: Field) -> Profiles:
    """The amplitudes of wavenumbers 1 and 2."""
    waves = polar @ _WAVES
    first, second = np.hypot(waves[:, ::2], waves[:, 1::2]).T
    return {"wave1": first, "wave2": second}


def cover(polar: Field) -> Profiles:
    """The share of each ring that is colder than each of some temperatures."""
    return {
        f"cover{-celsius}": (polar > chill_of(celsius)).astype(np.float32) @ _ONES / ANGLES
        for celsius in COLD_CELSIUS
    }


def organisation(polar: Field, relative: bool = False) -> Profiles:
    """How far the gradients are radial, as they are in a storm drawn out into rings.

    The deviation angle lies between the gradient and the radial. Its mean sine is the pitch of
    the bands. A `relative` texture is that at a typical chill, so that faint cloud is not smooth.
    """
    wrapped = cv2.copyMakeBorder(polar, 0, 0, 1, 1, cv2.BORDER_WRAP)
    around = np.asarray(wrapped[:, 2:] - wrapped[:, :-2], np.float32) / (2 * _ARC[: len(polar)])
    outward = np.asarray(cv2.Sobel(polar, cv2.CV_32F, 0, 1, ksize=1, scale=0.5), np.float32)
    power = outward * outward + around * around + 0.02
    along = np.abs(around)
    deviation = cv2.phase(np.abs(outward), along)
    # Low cloud is rough whatever the storm does, so high cloud counts most.
    high = ((polar - 30) / 30).clip(0, 1) + 0.03
    high /= (high @ _ONES)[:, None]
    texture = (high * along) @ _ONES
    if relative:
        texture *= _TYPICAL_CHILL / np.maximum((high * polar) @ _ONES, 5)
    return {
        "deviation_variance": (deviation * deviation) @ _ONES / ANGLES,
        "pitch": (high * outward * around / power) @ _ONES * 2,
        "warming": (outward / np.sqrt(power)) @ _ONES / -ANGLES,
        "ring_texture": np.log(texture + 0.05),
    }


def roughness(polar: Field, steepness: Field) -> Profiles:
    """The logarithm of the mean temperature gradient in low, middle and high cloud."""
    profiles = {}
    for name, (least, most) in _CLOUD_CHILL.items():
        weight = ((polar > least) & (polar <= most)) + np.float32(0.02)
        mean = (weight * steepness) @ _ONES / (weight @ _ONES)
        profiles[f"roughness_{name}"] = np.log(mean + 0.05)
    return profiles


def _spirals() -> NDArray[np.intp]:
    """Indices into a polar field along 10° log spirals: sense, starting angle, step."""
    steps = np.arange(0, 2 * ANGLES, 2)
    radii = (10 * np.exp(np.tan(np.radians(10)) * steps * 2 * np.pi / ANGLES)).astype(np.intp)
    starts = np.arange(0, ANGLES, 4)[:, None]
    return np.array([radii * ANGLES + (starts + sense * steps) % ANGLES for sense in (1, -1)])


_SPIRALS = _spirals()


def banding(polar: Field) -> dict[str, float]:
    """Dvorak's curved band: the longest unbroken run of cold cloud along a spiral, in turns."""
    along = polar.take(_SPIRALS)
    steps = np.arange(1, along.shape[-1] + 1, dtype=np.int16)
    features = {}
    for celsius in COLD_CELSIUS[1:4]:
        last_gap = np.maximum.accumulate(steps * (along < chill_of(celsius)), axis=-1)
        features[f"band{-celsius}_turns"] = float((steps - last_gap).max()) * 2 / ANGLES
    return features


def shear(polar: Field, prefix: str = "") -> dict[str, float]:
    """How far it is to the nearest cold cloud."""
    features = {}
    for celsius in COLD_CELSIUS[1:4]:
        cold = (polar[:100] > chill_of(celsius)).any(axis=1)
        features[f"{prefix}gap{-celsius}_km"] = float(KM[cold.argmax() if cold.any() else 100])
    return features


_PROFILES = {
    "chill": ("Mean coldness of cloud", "K below 300 K"),
    "spread": ("Variation of temperature around the ring", "K"),
    "warm_side": ("Coldness of the ring's warmest tenth", "K below 300 K"),
    "cold_side": ("Coldness of the ring's coldest tenth", "K below 300 K"),
    "wave1": ("Lopsidedness of the cloud (wavenumber 1)", "K"),
    "wave2": ("Elongation of the cloud (wavenumber 2)", "K"),
    "cover{degrees}": ("Cloud colder than −{degrees} °C", "share"),
    "deviation_variance": ("Departure of the cloud from circles", "rad²"),
    "pitch": ("Inward turn of the cloud bands", "−1 to 1"),
    "warming": ("How steadily cloud warms outwards", "−1 to 1"),
    "ring_texture": ("Roughness of high cloud along the ring", "log scale"),
    "roughness_{level}": ("Temperature gradient in {level} cloud", "log scale"),
}
"""Each profile in plain words, and its unit."""


PHRASES = {
    **{
        name + "_{inner}_{outer}km": (words + ", {inner} to {outer} km out", unit)
        for name, (words, unit) in _PROFILES.items()
    },
    "band{degrees}_turns": ("Longest spiral band colder than −{degrees} °C", "turns"),
    "gap{degrees}_km": ("Distance to the nearest cloud colder than −{degrees} °C", "km"),
}
"""Each column in plain words, and its unit."""
