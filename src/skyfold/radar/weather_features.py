"""The weather of the last hour at or before each row's time."""

from functools import reduce

import numpy as np
import pandas as pd

from skyfold.context import Context
from skyfold.errors import InputError
from skyfold.radar.rows import row_values
from skyfold.radar.weather_columns import KNMI_PREFIX, OPEN_METEO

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


_WORDS = {
    "temperature": "Air temperature",
    "humidity": "Relative humidity",
    "dew_point": "Dew point",
    "precipitation": "Precipitation in the hour",
    "cloud_cover": "Cloud cover",
    "pressure": "Air pressure",
    "weather_code": "Kind of weather",
    "wind_speed": "Wind speed",
    "wind_direction": "Bearing that the wind blows from",
    "wind_gusts": "Speed of gusts",
    "radiation": "Solar radiation",
    "sunshine": "Sunshine in the hour",
    "vapour_pressure_deficit": "Dryness of the air (vapour pressure deficit)",
    "is_day": "Whether the sun is up",
}
_PHRASES = {name: (_WORDS[name], unit) for name, unit in OPEN_METEO.items()} | {
    "wind_direction_sin": ("How far the wind is from the east", "−1 to 1"),
    "wind_direction_cos": ("How far the wind is from the north", "−1 to 1"),
}
PHRASES = {
    **{f"weather_{name}": phrase for name, phrase in _PHRASES.items()},
    f"weather_{KNMI_PREFIX}{{of}}": ("{of}, at the KNMI station", "{unit}"),
}
"""Each column in plain words, and its unit."""
