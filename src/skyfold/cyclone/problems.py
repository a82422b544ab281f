"""Why no wind can be estimated from a frame."""

import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.units import NO_DATA, to_kelvin

EMPTY = "no data"
NO_CORE = "the core is missing"
NO_CLOUD = "no cloud system"
NOT_INFRARED = "not an infrared image"


def problem_of(kelvin_map: NDArray[np.uint8]) -> str:
    """A short cause why a repaired, storm-centred map cannot be judged, or "" if it can."""
    if np.mean(kelvin_map[::4, ::4] != NO_DATA) < 0.1:
        return EMPTY
    y, x = (side // 2 for side in kelvin_map.shape)
    if np.mean(kelvin_map[y - 12 : y + 13, x - 12 : x + 13] == NO_DATA) > 0.3:
        return NO_CORE
    return "" if np.mean(to_kelvin(kelvin_map[::4, ::4]) < 275) > 0.005 else NO_CLOUD
