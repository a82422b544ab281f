"""Models that depend on a gate: experts in a target's categories, and a second stage of classes."""

from collections.abc import Callable
from functools import cache

from skyfold.learn.arrays import Array
from skyfold.learn.spec import FIRST_STAGE
from skyfold.learn.two_stage import join_stages


def gated_predictions(
    predict: Callable[[str], Array], layout: str, gates: dict[str, str], threshold: float | None
) -> Callable[[str, str], Array]:
    """From each model's own output by name, to its prediction by name and role."""
    own = cache(predict)

    def prediction(name: str, role: str) -> Array:
        predicted = own(name)
        if name in gates:
            from skyfold.layouts.base import layout_named

            predicted = layout_named(layout).route(own(gates[name]), predicted)
        if role == "rest":
            assert threshold
            return join_stages(own(FIRST_STAGE), predicted, threshold)
        return predicted

    return prediction
