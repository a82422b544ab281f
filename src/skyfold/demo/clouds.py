"""Simulated cloud-top temperatures of a tropical cyclone."""

import cv2
import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.units import KM_PER_PIXEL

SEA_KELVIN = 296.0


def simulate_clouds(
    knots: float, shape: tuple[int, int], rng: np.random.Generator, *, size: float = 1.0
) -> NDArray[np.float32]:
    """Kelvin around a storm near the middle of the frame; `size` scales its cloud shield.

    A weak storm is a ragged, sheared blob. A stronger one is rounder, colder and more banded, and
    opens an eye from hurricane strength on.
    """
    strength = float(np.clip((knots + rng.normal(0, 5) - 20) / 130, 0, 1.1))
    y, x = (
        (np.arange(side, dtype=np.float32) - side / 2 - float(rng.normal(0, 2))) * KM_PER_PIXEL
        for side in shape
    )
    east, south = np.meshgrid(x, y)
    radius = cv2.magnitude(east, south) + 1
    sheared = cv2.magnitude(east - 110 * max(0.0, 0.7 - strength), south)
    lumps, grain = _noise(shape, 36, rng), _noise(shape, 7, rng)

    extent = size * (130 + 90 * strength) * np.exp((0.25 - 0.17 * strength) * lumps)
    overcast = np.exp(-np.square(np.square(sheared / extent)))
    spiral = np.cos(2 * cv2.phase(east, south) - 6 * np.log(radius) + float(rng.normal(0, 0.4)))
    bands = (0.5 + 0.3 * spiral + 0.15 * lumps) * np.exp(-np.square(radius / (620 * size)))
    cover = np.maximum(overcast, (1.1 * bands + 0.06 * (grain + lumps)).clip(0, 0.85))
    opening = float(np.clip((strength - 0.33) * 1.8, 0, 0.95))
    cover *= 1 - opening * np.exp(-np.square(np.square(radius / (22 * size))))
    tops = 214 - 18 * strength + float(rng.normal(0, 2))
    return np.asarray(SEA_KELVIN + (tops - SEA_KELVIN) * cover + 1.5 * grain, np.float32)


def _noise(shape: tuple[int, int], scale: int, rng: np.random.Generator) -> NDArray[np.float32]:
    coarse = rng.standard_normal((shape[0] // scale, shape[1] // scale), np.float32)
    return np.asarray(cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC), np.float32)
