"""From the colours of a McIDAS scene back to brightness counts."""

import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.mcidas import COLD_GREY, COLOURS

_CELLS = np.indices((32, 32, 32)).reshape(3, -1).T * 8 + 4
_KNOWN = COLOURS[: COLD_GREY.first].astype(float)
_NEAREST = ((_KNOWN**2).sum(1) - 2 * _CELLS @ _KNOWN.T).argmin(1).reshape(32, 32, 32)


def counts_from_colours(scene: NDArray[np.uint8], bar: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The count with the nearest colour."""
    return np.asarray(_NEAREST[tuple(np.moveaxis(scene[..., :3] >> 3, 2, 0))], np.uint8)
