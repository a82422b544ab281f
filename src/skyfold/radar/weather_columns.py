"""The columns of the hourly weather table. `time` is in seconds since 1970 UTC."""

OPEN_METEO = {
    "temperature": "K",
    "humidity": "fraction",
    "dew_point": "K",
    "precipitation": "m",
    "cloud_cover": "fraction",
    "pressure": "Pa",
    "weather_code": "code",
    "wind_speed": "m/s",
    "wind_direction": "degrees",
    "wind_gusts": "m/s",
    "radiation": "W/m²",
    "sunshine": "s",
    "vapour_pressure_deficit": "Pa",
    "is_day": "flag",
}
"""Each column's unit. Sums and means cover the hour before `time`; wind is where it comes from."""

KNMI_PREFIX = "knmi_"
"""KNMI's columns have the same names and units behind this prefix."""
