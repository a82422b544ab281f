"""A plain table of `storm,time,lat,lon`, with or without a wind."""

from pathlib import Path

import pandas as pd

from skyfold.cyclone.tracks.columns import located, numbers
from skyfold.cyclone.tracks.digital_typhoon import typhoon_numbers
from skyfold.cyclone.tracks.fixes import mark
from skyfold.cyclone.tracks.winds import MOST_KNOTS, NOT_KNOTS, TEN_MINUTE_RATIO
from skyfold.errors import InputError
from skyfold.tables import Table, normalise, read_table

NAMES = ("storm", "time")
LATITUDES, LONGITUDES = ("lat", "latitude"), ("lon", "longitude", "long", "lng")

_RATIOS = {"wind_1min": 1.0, "wind": 1.0, "wind_10min": TEN_MINUTE_RATIO}
_LEAST_PEAK_KNOTS = 10
_MOST_KM_PER_HOUR = 400


def read_plain(path: Path) -> pd.DataFrame:
    """The fixes of a table of storms, times and positions."""
    table = read_table(path, NAMES)
    lat, lon = (next(filter(table.has, names), names[0]) for names in (LATITUDES, LONGITUDES))
    fixes = located(table, table.text("storm"), "time", lat, lon)
    if fixes[["lat", "lon"]].isna().any(axis=1).all() and (fixes["flaw"] == "").all():
        raise InputError(f"{path}: no row has both a {lat} and a {lon}")
    fixes["own_table"] = True
    if table.has("name"):
        fixes["name"] = table.text("name", blank_ok=True).fillna("")
    if (typhoons := typhoon_numbers(table, fixes)) is not None:
        fixes["storm"] = typhoons
    if column := next(filter(table.has, _RATIOS), None):
        ratio = TEN_MINUTE_RATIO if column == "wind" and typhoons is not None else _RATIOS[column]
        fixes["wind"] = numbers(fixes, table, column, "wind") / ratio
        fixes["converted"] = ratio != 1
        _check_unit(fixes)
    else:
        _note_other_winds(fixes, table)
    return fixes


def _check_unit(fixes: pd.DataFrame) -> None:
    """Another unit shows in the strong storms, but spoils the weak ones too."""
    winds = fixes["wind"]
    too_strong = winds.between(MOST_KNOTS, _MOST_KM_PER_HOUR, "right")
    if too_strong.sum() > 1:
        cause = f"the table's winds, as in line {fixes['line'][too_strong.idxmax()]}, {NOT_KNOTS}"
    elif 0 < winds.max() < _LEAST_PEAK_KNOTS:
        cause = f"winds of at most {winds.max():g} cannot be in knots; are they categories?"
    else:
        return
    mark(fixes, "wind_flaw", winds.notna(), lambda _: cause)


def _note_other_winds(fixes: pd.DataFrame, table: Table) -> None:
    """Never guess the unit and the averaging time of a column such as `wind_kmh`."""
    if found := [name for name in table.columns if normalise(name).startswith(("wind", "vmax"))]:
        cause = f"call '{found[0]}' wind if it is in one-minute knots, or wind_10min if ten-minute"
        mark(fixes, "wind_flaw", fixes["storm"].notna(), lambda _: cause)
