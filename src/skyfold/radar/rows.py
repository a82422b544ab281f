"""Read the time and place of a context's rows."""

import numpy as np
import pandas as pd

from skyfold.radar.segments import Floats


def row_values(rows: pd.DataFrame, name: str) -> Floats:
    """The rows' `time`, `lon` or `lat`; NaN where the task does not know it."""
    if name not in rows:
        return np.full(len(rows), np.nan)
    return np.asarray(rows[name], dtype=np.float64)
