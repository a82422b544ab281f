"""Hour and month in UTC. They tell days apart, so they rarely carry over to a new one."""

import numpy as np
import pandas as pd

from skyfold.context import Context
from skyfold.radar.rows import row_values
from skyfold.radar.segments import Floats

DAYTIME_HOURS = (6, 20)


def calendar_features(context: Context) -> pd.DataFrame:
    """The hour and month of each row."""
    return pd.DataFrame(calendar_columns(row_values(context.rows, "time")), dtype=np.float32)


def calendar_columns(time: Floats) -> dict[str, Floats]:
    """Seven columns from seconds since 1970, NaN where the time is."""
    hour = time // 3600 % 24
    month = pd.to_datetime(np.floor(time), unit="s").month.to_numpy(np.float64)
    first, last = DAYTIME_HOURS
    return {
        "hour": hour,
        "month": month,
        "daytime": np.where(np.isnan(hour), np.nan, (hour >= first) & (hour <= last)),
        "hour_sin": np.sin(2 * np.pi * hour / 24),
        "hour_cos": np.cos(2 * np.pi * hour / 24),
        "month_sin": np.sin(2 * np.pi * month / 12),
        "month_cos": np.cos(2 * np.pi * month / 12),
    }


PHRASES = {
    "hour": ("Hour of the day", "h UTC"),
    "month": ("Month of the year", "1 to 12"),
    "daytime": ("Whether the hour is from 6 to 20 UTC", "0 or 1"),
    "hour_sin": ("Hour of the day, as a sine", "−1 to 1"),
    "hour_cos": ("Hour of the day, as a cosine", "−1 to 1"),
    "month_sin": ("Month of the year, as a sine", "−1 to 1"),
    "month_cos": ("Month of the year, as a cosine", "−1 to 1"),
}
"""Each column in plain words, and its unit."""
