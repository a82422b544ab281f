"""Numbers that often stand for a missing value, such as -999."""

import numpy as np
from numpy.typing import NDArray

_NINES = [float("9" * n + "." + "9" * k) for n in range(2, 10) for k in range(5)]
_FILLS = [
    *(888, 7777, 8888, 9998, 88888, 32767, 32768, 65535, 2**31, 2**32, 2**63),
    *(9.96921e36, 3.4e38, 3.40282e38, 3.4028235e38),
    *(first * 10.0**n for first in (1, 9.9, 9.99, 9.999) for n in range(10, 38)),
]
_USUAL = np.unique(np.array([*_NINES, *_FILLS], np.float32))


def is_usual_code(numbers: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Runs of nines, the limits of number types, and the fill values of common formats."""
    size = np.abs(numbers)
    usual, near = size > 1e308, (size >= 99) & (size < 3.4028236e38)
    if not near.any():
        return usual
    # As 32-bit floats, in which -99.9 is often stored.
    stored = size[near].astype(np.float32)
    usual[near] = _USUAL.take(_USUAL.searchsorted(stored), mode="clip") == stored
    return usual
