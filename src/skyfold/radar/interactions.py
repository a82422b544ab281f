"""The 6 published features that combine a track with the weather."""

import numpy as np
import pandas as pd

from skyfold.context import Context
from skyfold.radar.air import surface_wind
from skyfold.radar.segments import ratio


def interaction_features(context: Context) -> pd.DataFrame:
    """`context.features` holds the base and trajectory features."""
    needed = ["airspeed", "rcs_mean", "alt_mean", "heading"]
    airspeed, rcs, altitude, heading = context.features[needed].to_numpy(np.float64).T
    wind = surface_wind(context)
    tailwind, crosswind = wind.components(heading)
    columns = {
        "airspeed_minus_wind": airspeed - wind.speed,
        "airspeed_over_wind": ratio(airspeed, wind.speed),
        "rcs_over_airspeed": ratio(rcs, airspeed),
        "wind_at_height": wind.at(altitude).speed,
        "tailwind": tailwind,
        "crosswind": crosswind,
    }
    return pd.DataFrame(columns, dtype=np.float32)


PHRASES = {
    "airspeed_minus_wind": ("Airspeed less wind speed", "m/s"),
    "airspeed_over_wind": ("Airspeed over wind speed", "ratio"),
    "rcs_over_airspeed": ("Radar cross-section over airspeed", "dB per m/s"),
    "wind_at_height": ("Wind speed at the track's altitude", "m/s"),
    "tailwind": ("Wind from behind", "m/s"),
    "crosswind": ("Wind from the side", "m/s"),
}
"""Each column in plain words, and its unit."""
