"""Models that depend on a gate: the experts of storm categories, and a second stage of classes."""

from collections.abc import Callable
from functools import cache

import numpy as np

from skyfold.cyclone.scale import LOWER_BOUNDS, category
from skyfold.learn.arrays import Array
from skyfold.learn.spec import FIRST_STAGE
from skyfold.learn.two_stage import join_stages


def gated_predictions(
    predict: Callable[[str], Array], gates: dict[str, str], threshold: float | None
) -> Callable[[str, str], Array]:
    """From each model's own output by name, to its prediction by name and role."""
    own = cache(predict)

    def prediction(name: str, role: str) -> Array:
        predicted = route(own(gates[name]), own(name)) if name in gates else own(name)
        if role == "rest":
            assert threshold
            return join_stages(own(FIRST_STAGE), predicted, threshold)
        return predicted

    return prediction


def route(gate: Array, experts: Array) -> Array:
    """The mean of the gate's one column and that of the Saffir-Simpson category that it names."""
    chosen = category(gate) == np.array(list(LOWER_BOUNDS))
    return np.asarray((gate + (experts * chosen).sum(axis=-1, keepdims=True)) / 2)
