"""Read the time and place of a context's rows."""

import numpy as np

from skyfold.context import Context
from skyfold.radar.segments import Floats


def row_values(context: Context, name: str) -> Floats:
    """The rows' `time`, `lon` or `lat`; NaN where the task does not know it."""
    if name not in context.rows:
        return np.full(len(context.rows), np.nan)
    return np.asarray(context.rows[name], dtype=np.float64)
