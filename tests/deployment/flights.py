"""Tracks and cameras placed in metres around one spot."""

import numpy as np
import pandas as pd

from skyfold.radar.segments import offsets_of
from skyfold.radar.tracks import Tracks

LON, LAT, DEGREE = 6.8, 53.45, 111_195.08


def place(east, north, lon=LON):
    return (lon + east / DEGREE / np.cos(np.radians(LAT)) + 180) % 360 - 180, LAT + north / DEGREE


def flights(*paths, start=0.0, lon=LON):
    """A track, named a, b, ..., from each list of (seconds, east, north, altitude)."""
    seconds, east, north, alt = np.vstack(paths).astype(float).T
    summary = pd.DataFrame({"id": list("abcdefgh")[: len(paths)], "start": start})
    summary["end"] = summary["start"] + [path[-1][0] for path in paths]
    offsets = offsets_of(np.array([len(path) for path in paths]))
    return Tracks(offsets, *place(east, north, lon), alt, 0 * alt, seconds, summary)
