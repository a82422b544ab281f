"""The 14 published features that come from the radar's own summary of a track."""

import numpy as np
import pandas as pd

from skyfold.radar.calendar import PHRASES as CALENDAR_PHRASES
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


PHRASES = {
    "airspeed": ("Airspeed that the radar reports", "m/s"),
    "min_z": ("Lowest altitude", "m"),
    "max_z": ("Highest altitude", "m"),
    "duration": ("Duration of the track", "s"),
    "size_class": ("The radar's size class: small, medium, large or flock", "0 to 3"),
    **CALENDAR_PHRASES,
    "z_range": ("Highest less lowest altitude", "m"),
    "airspeed_over_height": ("Airspeed over highest altitude", "1/s"),
}
"""Each column in plain words, and its unit."""
