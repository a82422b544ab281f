"""What the integers in the maps mean."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

COLDEST = 479
"""The value of a coldness map that stands for a published coldness of 1."""

GREY_KELVIN = (298.1, 182.1)
"""Of black and white in a grey frame, fitted to the temperatures that ADT logged of them."""

KM_PER_PIXEL = 4.0
NO_DATA = 0
"""In a kelvin map. Every other value is a McIDAS brightness count."""


def to_kelvin(counts: ArrayLike) -> NDArray[np.float32]:
    """A kelvin map as floats, NaN for no data. Steps are 0.5 K down to 242 K and 1 K below."""
    values = np.asarray(counts, np.float32)
    kelvin = np.minimum(330 - values / 2, 418 - values)
    return np.where(values == NO_DATA, np.float32("nan"), kelvin)


def to_counts(kelvin: ArrayLike) -> NDArray[np.uint8]:
    """The inverse of `to_kelvin`, to the nearest count."""
    values = np.asarray(kelvin, np.float32)
    counts = np.minimum(660 - 2 * values, 418 - values).round().clip(1, 255)
    return np.where(np.isnan(counts), NO_DATA, counts).astype(np.uint8)
