"""The 14 published features that come from the radar's own summary of a track."""

import numpy as np
import pandas as pd

from skyfold.radar.calendar import calendar_columns
from skyfold.radar.segments import ratio
from skyfold.radar.tracks import Tracks

SIZE_CLASSES = {"small bird": 0, "medium bird": 1, "large bird": 2, "flock": 3}


def base_features(tracks: Tracks) -> pd.DataFrame:
    """The radar's own summary of each track, with its hour and month."""
    airspeed, min_z, max_z = map(tracks.reported, ("airspeed", "min_z", "max_z"))
    size = tracks.summary["radar_bird_size"].astype("str").str.strip().str.lower()
    columns = {
        "airspeed": airspeed,
        "min_z": min_z,
        "max_z": max_z,
        "duration": tracks.points.last(tracks.seconds) - tracks.points.first(tracks.seconds),
        "size_class": size.map(SIZE_CLASSES).to_numpy(np.float64),
        **calendar_columns(tracks.midpoint_times()),
        "z_range": max_z - min_z,
        "airspeed_over_height": ratio(airspeed, max_z + 1),
    }
    return pd.DataFrame(columns, dtype=np.float32)
