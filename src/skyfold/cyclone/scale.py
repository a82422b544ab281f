"""The Saffir-Simpson scale, with the two classes below hurricane strength."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

LOWER_BOUNDS = {"TD": 0, "TS": 34, "H1": 64, "H2": 83, "H3": 96, "H4": 113, "H5": 137}
"""The least sustained wind of each category, in whole knots."""


def category(knots: ArrayLike) -> NDArray[np.str_]:
    """The category of each wind, taken to the nearest knot; an empty string for NaN."""
    winds = np.asarray(knots, float)
    passed = np.digitize(winds + 0.5, list(LOWER_BOUNDS.values())[1:])
    return np.where(np.isnan(winds), "", np.array(list(LOWER_BOUNDS))[passed])
