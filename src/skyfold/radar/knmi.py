"""Read KNMI's hourly station files."""

from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.radar.segments import Floats
from skyfold.radar.weather_columns import KNMI_PREFIX
from skyfold.tables import Table, read_table

# KNMI's name: ours, then the factor and the offset that give SI units.
COLUMNS = {
    "T": ("temperature", 0.1, 273.15),
    "U": ("humidity", 0.01, 0.0),
    "TD": ("dew_point", 0.1, 273.15),
    "RH": ("precipitation", 1e-4, 0.0),
    "N": ("cloud_cover", 1 / 8, 0.0),
    "P": ("pressure", 10.0, 0.0),
    "FH": ("wind_speed", 0.1, 0.0),
    "DD": ("wind_direction", 1.0, 0.0),
    "FX": ("wind_gusts", 0.1, 0.0),
    "Q": ("radiation", 1e4 / 3600, 0.0),
    "SQ": ("sunshine", 360.0, 0.0),
}
TRACE = 0.25  # the middle of "under half a tenth"
CODES = {
    "RH": {-1: TRACE},
    "SQ": {-1: TRACE},
    "N": {9: 8},  # sky invisible
    "DD": {0: np.nan, 990: np.nan, 360: 0},  # calm, variable, north
}


def read_knmi(path: Path) -> pd.DataFrame:
    """The hourly weather of a KNMI text file."""
    table = read_table(path, required=["YYYYMMDD"])
    if table.has("STN"):
        stations = table.numbers("STN", blank_ok=False)
        if (other := stations != stations[0]).any():
            raise table.error(int(other.argmax()), "a second station starts; give only the nearest")
    columns = {"time": _end_of_hour(table)}
    for code, (name, factor, offset) in COLUMNS.items():
        if table.has(code):
            values = table.numbers(code)
            if (fractional := values % 1 > 0).any():
                cause = f"{code} is not a whole number, so it is not in KNMI's own units"
                raise table.error(int(fractional.argmax()), cause)
            decoded = pd.Series(values).replace(CODES.get(code, {})).to_numpy()
            columns[KNMI_PREFIX + name] = decoded * factor + offset
    if len(columns) == 1:
        raise InputError(f"{path}: none of the columns {', '.join(COLUMNS)} is there")
    return pd.DataFrame(columns)


def _end_of_hour(table: Table) -> Floats:
    """Hours run from 1 to 24 UT, each named after its end."""
    digits = table.numbers("YYYYMMDD", blank_ok=False).astype(np.int64).astype(str)
    days = pd.to_datetime(digits, format="%Y%m%d", errors="coerce").as_unit("s")
    if (wrong := days.isna() | (np.strings.str_len(digits) != 8)).any():
        raise table.error(int(wrong.argmax()), f"{digits[wrong.argmax()]} is not a date YYYYMMDD")
    hours = table.numbers("H" if table.has("H") else "HH", blank_ok=False)
    if (wrong := ~np.isin(hours, np.arange(1, 25))).any():
        raise table.error(int(wrong.argmax()), "the hour is not one of 1 to 24")
    return np.asarray(days.asi8 + hours * 3600)
