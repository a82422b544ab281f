"""The weather of the last hour at or before each row's time."""

from functools import reduce

import numpy as np
import pandas as pd

from skyfold.context import Context
from skyfold.errors import InputError
from skyfold.radar.rows import row_values
from skyfold.radar.weather_columns import KNMI_PREFIX

HOUR = 3600


def weather_features(context: Context) -> pd.DataFrame:
    """Open-Meteo's 16 columns and KNMI's 13, for the sources that the task has."""
    weather = weather_of_rows(context)
    for prefix in ("", KNMI_PREFIX):
        if (name := f"{prefix}wind_direction") in weather:
            direction = np.radians(weather[name])
            weather[f"{name}_sin"], weather[f"{name}_cos"] = np.sin(direction), np.cos(direction)
    return weather.add_prefix("weather_").astype(np.float32)


def missing_hours(context: Context) -> int:
    """How many clock hours hold a row for which no source has any value."""
    without = weather_of_rows(context).isna().all(axis=1).to_numpy()
    return int(pd.Series(row_values(context.rows, "time")[without] // HOUR).nunique())


def weather_of_rows(context: Context) -> pd.DataFrame:
    """A row of the weather table per row; NaN if the last hour is absent, not an older one."""
    if context.weather is None:
        raise InputError("these features need weather, and there is no source of it")
    time, found = row_values(context.rows, "time"), []
    # The hours of a time zone such as India's fall between those of the other source.
    for _, hours in context.weather.groupby(context.weather["time"] % HOUR):
        last = time - (time - hours["time"].iloc[0]) % HOUR
        found.append(hours.set_index("time").reindex(np.rint(last)).reset_index(drop=True))
    nothing = context.weather.drop(columns="time").head(0).reindex(range(len(time)))
    return reduce(pd.DataFrame.fillna, found, nothing)
