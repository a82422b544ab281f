"""Joining the two stages: the dominant class against the rest, then which of the rest."""

import numpy as np

from skyfold.learn.arrays import Array


def join_stages(gate: Array, rest: Array, threshold: float) -> Array:
    """`gate` is zero but for the dominant class, whose probability `threshold` maps to a half."""
    dominant = gate ** (np.log(0.5) / np.log(threshold))
    return np.asarray(dominant + (1 - dominant.sum(axis=-1, keepdims=True)) * rest)
