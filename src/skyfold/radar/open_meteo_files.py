"""Read Open-Meteo's hourly CSV and JSON, in any of its units and time zones."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.radar.segments import Floats
from skyfold.radar.weather_columns import OPEN_METEO
from skyfold.tables import Table, normalise
from skyfold.tables.reader import read_stacked
from skyfold.tables.source import file_faults_named

VARIABLES = {
    "temperature_2m": "temperature",
    "relative_humidity_2m": "humidity",
    "dew_point_2m": "dew_point",
    "precipitation": "precipitation",
    "cloud_cover": "cloud_cover",
    "pressure_msl": "pressure",
    "weather_code": "weather_code",
    "wind_speed_10m": "wind_speed",
    "wind_direction_10m": "wind_direction",
    "wind_gusts_10m": "wind_gusts",
    "shortwave_radiation": "radiation",
    "sunshine_duration": "sunshine",
    "vapour_pressure_deficit": "vapour_pressure_deficit",
    "is_day": "is_day",
}
# Older files differ in their underscores, which `normalise` drops, and in one spelling.
_KNOWN = {normalise(variable): name for variable, name in VARIABLES.items()}
_KNOWN[normalise("vapor_pressure_deficit")] = "vapour_pressure_deficit"

# For each of our units, the factor and the offset that lead to it from each of Open-Meteo's.
_MILE_PER_HOUR = (0.44704, 0.0)
UNITS: dict[str, dict[str, tuple[float, float]]] = {
    "K": {"°C": (1, 273.15), "°F": (5 / 9, 273.15 - 32 * 5 / 9)},
    "fraction": {"%": (0.01, 0)},
    "m": {"mm": (0.001, 0), "inch": (0.0254, 0)},
    "Pa": {"hPa": (100, 0), "kPa": (1000, 0)},
    "m/s": {
        "m/s": (1, 0),
        "km/h": (1 / 3.6, 0),
        "kn": (1852 / 3600, 0),
        "mp/h": _MILE_PER_HOUR,
        "mph": _MILE_PER_HOUR,
    },
    "degrees": {"°": (1, 0)},
    "W/m²": {"W/m²": (1, 0)},
    "s": {"s": (1, 0)},
    "code": {"wmo code": (1, 0), "": (1, 0)},
    "flag": {"": (1, 0)},
}
OFFSET = "utc_offset_seconds"
_HEADER = re.compile(r"(.*?)[\s_]*(?:\((.*)\))?", re.DOTALL)
_JSON_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*[{\[]")
_ZONED = r"(?i)\d:\d\d.*(?:Z|UT|GMT|CES?T|[-+]\d)"
_LACKING = "undefined"
"""The unit of a variable that the weather model does not have."""
_ONE_PLACE = "this holds several places; download only the radar's"


def read_open_meteo(path: Path) -> pd.DataFrame:
    """The hourly weather of an Open-Meteo CSV or JSON file."""
    with file_faults_named(path):
        content = path.read_bytes()
    is_json = path.suffix.lower() == ".json" or _JSON_START.match(content)
    if is_json or reported_error(content):
        return parse_json(content, str(path))
    return _read_csv(path)


def reported_error(content: bytes) -> str | None:
    """Open-Meteo's own words, if it sent an error instead of the data or in the midst of it."""
    if broken_off := re.search(rb"Unexpected error[^\r\n]{0,200}", content):
        return broken_off[0].decode(errors="replace").rstrip('"} ')
    if b'"error"' in content:
        with suppress(ValueError, KeyError, TypeError):
            reply = json.loads(content)
            if reply["error"]:
                return str(reply.get("reason", reply["error"]))
    return None


def parse_json(content: bytes, source: str) -> pd.DataFrame:
    """The hourly weather of Open-Meteo's JSON."""
    if reason := reported_error(content):
        raise InputError(f"{source}: this holds Open-Meteo's error in place of weather: {reason}")
    try:
        reply = json.loads(content)
    except ValueError as error:
        raise InputError(f"{source}: this is not JSON ({error})") from None
    if isinstance(reply, list) and reply:
        if len(reply) > 1:
            raise InputError(f"{source}: {_ONE_PLACE}")
        [reply] = reply
    try:
        hourly = pd.DataFrame(reply["hourly"])
        time = hourly.pop("time")
        if not pd.api.types.is_numeric_dtype(time):
            local = pd.to_datetime(time, format="ISO8601")
            time = (local - pd.Timestamp(0)).dt.total_seconds() - float(reply[OFFSET])
        if time.empty or time.isna().any():
            raise ValueError("times are missing")
        units = {variable: (variable, reply["hourly_units"][variable]) for variable in hourly}
        return _in_si_units(
            source, time.to_numpy(float), units, lambda n: hourly[n].to_numpy(float)
        )
    except InputError:
        raise
    except (KeyError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).split(". ")[0]
        raise InputError(f"{source}: this is not hourly Open-Meteo data: {cause}") from None


def _read_csv(path: Path) -> pd.DataFrame:
    tables = read_stacked(path, "time")
    site = tables[0].above([OFFSET])
    if site is None:
        raise InputError(f"{path}: the lines above the table, which give {OFFSET}, are missing")
    if len(site) > 1:
        raise InputError(f"{path}: {_ONE_PLACE}")
    if len(tables) > 1:
        # The current, 15-minute and daily tables have headers like the hourly one.
        tables = [table for table in tables if 3600 <= _step(table) < 23 * 3600]
    if len(tables) != 1:
        count = len(tables) or "none"
        raise InputError(f"{path}: one of its tables must have hourly rows, and {count} have")
    [table] = tables
    if table.kind("time") == "number":
        time = table.numbers("time", blank_ok=False)
    else:
        # Open-Meteo keeps one offset throughout a file, also across a change to summer time.
        is_local = ~table.text("time").str.contains(_ZONED).to_numpy(bool)
        time = table.times("time") - site.numbers(OFFSET, blank_ok=False)[0] * is_local
    matches = filter(None, map(_HEADER.fullmatch, table.columns))
    units = {match[0]: (match[1], match[2] or "") for match in matches}
    return _in_si_units(str(path), time, units, table.numbers)


def _step(table: Table) -> float:
    """The seconds between the closest two rows."""
    return float(np.diff(np.unique(table.times("time"))).min(initial=np.inf))


def _in_si_units(
    source: str, time: Floats, units: Mapping[str, tuple[str, str]], read: Callable[[str], Floats]
) -> pd.DataFrame:
    """`units` gives the variable and the unit of each column that `read` can read."""
    if (np.diff(np.unique(time)) % 3600).any():
        raise InputError(f"{source}: the times must be ISO or Unix times, whole hours apart")
    columns = {"time": time}
    for column, (variable, unit) in units.items():
        if name := _KNOWN.get(normalise(variable)):
            if unit == _LACKING and np.isnan(read(column)).all():
                continue
            known = UNITS[OPEN_METEO[name]]
            conversion = {normalise(key): known[key] for key in known}.get(normalise(unit))
            if conversion is None:
                expected = " or ".join(map(repr, known))
                raise InputError(f"{source}: {variable} has the unit {unit!r}, not {expected}")
            columns[name] = read(column) * conversion[0] + conversion[1]
    if len(columns) == 1:
        raise InputError(f"{source}: none of the variables {', '.join(VARIABLES)} is there")
    return pd.DataFrame(columns)
