"""A share of rows, with an interval that allows for few rows and for few days."""

from statistics import NormalDist
from typing import Any

import numpy as np

from skyfold.learn.arrays import Array
from skyfold.learn.metrics import CONFIDENCE, resamples


def share_of(hits: Array, units: Array) -> dict[str, Any]:
    """Its interval spans both Wilson's and that from resampling whole units."""
    if not (rows := len(hits)):
        return {"value": None, "interval": None, "rows": 0}
    value, tail = float(hits.mean()), (1 - CONFIDENCE) / 2
    unit, draws = resamples(units)
    resampled = draws @ np.bincount(unit, hits) / (draws @ np.bincount(unit))
    low, high = np.quantile(resampled, [tail, 1 - tail])
    pull = NormalDist().inv_cdf(tail) ** 2 / rows
    reach = np.sqrt(pull * value * (1 - value) + pull**2 / 4)
    least, most = ((value + pull / 2 + sign * reach) / (1 + pull) for sign in (-1, 1))
    interval = np.clip([min(low, least), max(high, most)], 0, 1).tolist()
    return {"value": value, "interval": interval, "rows": rows}
