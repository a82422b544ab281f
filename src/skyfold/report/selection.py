"""Choosing the part of a large thing that the page has room for."""

import numpy as np

from skyfold.learn.arrays import Array


def spaced(count: int, most: int) -> Array:
    """Evenly spaced positions, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def sampled(count: int, most: int) -> Array:
    """Random positions in rising order, the same on every run."""
    return np.sort(np.random.default_rng(0).choice(count, min(count, most), replace=False))
