"""The distributed model: a gate's estimate picks an expert, and the two are averaged."""

import numpy as np

from skyfold.cyclone.scale import LOWER_BOUNDS, category
from skyfold.learn.arrays import Array


def route(gate: Array, experts: Array) -> Array:
    """`gate` has one column, and `experts` one for each Saffir-Simpson category."""
    chosen = category(gate) == np.array(list(LOWER_BOUNDS))
    return np.asarray((gate + (experts * chosen).sum(axis=-1, keepdims=True)) / 2)
