"""Mending predictions in a scene that one class fills. Nothing here sees a label.

A contrast with the scene says how a row differs from the others, but not what they all are. Among
ducks alone, each duck looks as average as the commonest class does elsewhere.
"""

from collections.abc import Callable

import numpy as np

from skyfold.learn.arrays import Array
from skyfold.learn.calibration import normalised

Around = Callable[[Array], Array]
"""For each row, the weighted sum of some values over the other rows of its scene."""

_USUAL_ROWS = 5
_TRUSTED, _DISTRUSTED = 0.2, 0.4
"""How much of a scene's class mix differs from the usual one (the total variation distance)."""
_FULL_SURPLUS, _MOST_ODDS = 0.5, 6


def without_misleading_contrasts(blended: Array, own: Array, mix: Array, usual: Array) -> Array:
    """Move from the blend to its members without context, as far as a scene's mix is unusual."""
    distance = np.abs(mix - usual).sum(axis=1, keepdims=True) / 2
    doubt = np.interp(distance, [_TRUSTED, _DISTRUSTED], [0, 1])
    return normalised(blended ** (1 - doubt) * own**doubt)


def adapt_to_scenes(probabilities: Array, usual: Array, around: Around) -> Array:
    """Raise the odds of a class as its share of the scene goes from the usual one towards all."""
    surplus = (scene_mix(probabilities, usual, around) - usual) / (1 - usual)
    raised = probabilities * np.interp(surplus, [0, _FULL_SURPLUS], [1, _MOST_ODDS])
    return np.asarray(raised / raised.sum(axis=1, keepdims=True))


def scene_mix(probabilities: Array, usual: Array, around: Around) -> Array:
    """The mean prediction around each row. For a row that is alone, it is the usual one."""
    return normalised(around(probabilities) + _USUAL_ROWS * usual)
