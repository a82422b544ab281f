"""Telling a radar's readings from its codes for a missing one."""

import numpy as np

from skyfold.radar.segments import Floats
from skyfold.tables.codes import is_usual_code

_POSSIBLE = {"altitude": (-90, 9000), "rcs": (-90, 90), "airspeed": (0, 500)}
"""In metres, dB and m/s. Within these, even 99 or 999 is a reading."""


def without_codes(values: Floats, measure: str, blank: float = np.nan) -> Floats:
    """Blank the codes such as -999, which no bird could give, and any negative airspeed."""
    low, high = _POSSIBLE[measure]
    outside = np.flatnonzero((values < low) | (values > high))
    if not len(outside):
        return values
    stray, blanked = values[outside], values.copy()
    blanked[outside[is_usual_code(stray) | (measure == "airspeed") & (stray < 0)]] = blank
    return blanked
