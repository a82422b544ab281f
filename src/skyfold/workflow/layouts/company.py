"""Whether rows lie close enough together for flock context to say anything."""

import numpy as np
import pandas as pd

from skyfold.radar.neighbours import FLOCK, Sightings

LEAST_SHARE = 0.2
_SAMPLE_RUNS, _RUN_ROWS = 10, 500


def have_company(rows: pd.DataFrame) -> bool:
    """Judged on some runs of rows in time. Without positions, time alone decides."""
    rows = rows.assign(**{axis: 0.0 for axis in ("lon", "lat") if axis not in rows})
    runs = np.array_split(np.argsort(rows["time"].to_numpy(), kind="stable"), _SAMPLE_RUNS)
    sample = rows.iloc[np.concatenate([run[:_RUN_ROWS] for run in runs])]
    sightings = Sightings.of(sample)
    if len(sightings) < 2:
        return False
    return bool(
        np.count_nonzero(np.diff(sightings.links(FLOCK).indptr)) >= LEAST_SHARE * len(sample)
    )
