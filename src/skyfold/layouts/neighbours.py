"""Whether rows lie close enough together for flock context to say anything."""

import numpy as np
import pandas as pd

from skyfold.places import coarse_times
from skyfold.radar.neighbours import FLOCK, REACH, Sightings

LEAST_SHARE = 0.2
_SAMPLE_RUNS, _RUN_ROWS = 10, 500


def have_neighbours(rows: pd.DataFrame) -> bool:
    """Judged on some runs of rows in time. Without positions, time alone decides."""
    if "lon" not in rows:
        gaps = np.diff(np.sort(rows["time"][~coarse_times(rows)]))
        return bool(np.count_nonzero(gaps < REACH * FLOCK.seconds) >= LEAST_SHARE * len(rows))
    runs = np.array_split(np.argsort(rows["time"].to_numpy(), kind="stable"), _SAMPLE_RUNS)
    sample = rows.iloc[np.concatenate([run[:_RUN_ROWS] for run in runs])]
    sightings = Sightings.of(sample)
    if len(sightings) < 2:
        return False
    return bool(
        np.count_nonzero(np.diff(sightings.links(FLOCK).indptr)) >= LEAST_SHARE * len(sample)
    )
