"""Flight relative to the air, which belongs to the bird and not to the day."""

import numpy as np
import pandas as pd

from skyfold.context import Context
from skyfold.radar import earth
from skyfold.radar.air import surface_wind
from skyfold.radar.segments import ratio


def wind_features(context: Context) -> pd.DataFrame:
    """`context.features` holds the flight features."""
    needed = ["flight_speed", "flight_velocity_east", "flight_velocity_north", "flight_altitude"]
    speed, east, north, altitude = context.features[needed].to_numpy(np.float64).T
    wind = surface_wind(context).at(altitude)
    tailwind, crosswind = wind.components(earth.bearing(east, north))
    progress = earth.length(east, north)
    # The mean of |ground velocity - wind|², which also holds for a track that curves.
    airspeed = np.sqrt(np.maximum(speed**2 - 2 * progress * tailwind + wind.speed**2, 0))
    columns = {
        "air_corrected_speed": airspeed,
        "air_progress": earth.length(progress - tailwind, crosswind),
        "air_drift_angle": np.degrees(np.arctan2(crosswind, progress - tailwind)),
        "air_wind_support": ratio(tailwind, airspeed),
    }
    return pd.DataFrame(columns, dtype=np.float32)


PHRASES = {
    "air_corrected_speed": ("Speed through the air", "m/s"),
    "air_progress": ("Net progress through the air", "m/s"),
    "air_drift_angle": ("Angle by which the wind turns the track", "degrees"),
    "air_wind_support": ("Tailwind over speed through the air", "ratio"),
}
"""Each column in plain words, and its unit."""
