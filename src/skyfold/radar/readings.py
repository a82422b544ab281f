"""Telling a radar's readings from its codes for a missing one."""

import numpy as np

from skyfold.radar.segments import Floats
from skyfold.tables.codes import is_usual_code

_POSSIBLE = {"altitude": (-90, 9000), "rcs": (-90, 90), "airspeed": (0, 500)}
"""In metres, dB and m/s. Within these, even 99 or 999 is a reading."""


def without_codes(values: Floats, measure: str, blank: float = np.nan) -> Floats:
    """Blank the codes such as -999 that no bird could give, a height of -1 and a negative speed."""
    low, high = _POSSIBLE[measure]
    suspect = (values < low) | (values > high)
    if measure == "altitude":
        suspect |= values == -1
    if not suspect.any():
        return values
    strays, blanked = values[suspect], values.copy()
    is_code = is_usual_code(strays) | (strays < 0 if measure == "airspeed" else strays == -1)
    blanked[suspect] = np.where(is_code, blank, strays)
    return blanked
