"""Columns of fixes, read so that a bad cell spoils only its own storm."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from skyfold.cyclone.tracks.fixes import Fix, mark
from skyfold.cyclone.tracks.track import Floats
from skyfold.errors import InputError
from skyfold.tables import Table
from skyfold.tables.cells import plain_text

# No position or wind is in the thousands, so a comma can only be a decimal one.
_NUMBER = r"^(?P<number>[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?) ?°? ?(?P<unit>{})?$"
_UNITS = {"lat": "n|s", "lon": "e|w", "wind": "kts?|kn|knots?"}


def located(table: Table, storms: pd.Series, time: str, lat: str, lon: str) -> pd.DataFrame:
    """A fix for each row, as yet without a wind."""
    fixes = pd.DataFrame({"storm": storms, "line": table.lines, **Fix._field_defaults})
    fixes["time"] = _times(table, time)
    _mark_cells(fixes, "flaw", fixes["time"].isna(), table, time, "a time like 2024-01-31 14:05")
    fixes["lat"] = numbers(fixes, table, lat, "lat")
    fixes["lon"] = numbers(fixes, table, lon, "lon")
    return fixes


def numbers(fixes: pd.DataFrame, table: Table, column: str, role: str) -> Floats:
    """Degrees or knots, with NaN for a blank. A cell that is neither is marked in `fixes`."""
    cell, distinct = pd.factorize(table.text(column, blank_ok=True).fillna(""))
    text = pd.Series(plain_text(pa.chunked_array([distinct.tolist()], pa.string())), dtype="str")
    parts = text.str.extract(re.compile(_NUMBER.format(_UNITS[role])))
    values = parts["number"].str.replace(",", ".").astype(float)
    values = values.mask(parts["unit"].isin(["s", "w"]), -values.abs())
    unread = (text.notna() & values.isna()).to_numpy()[cell]
    kind, wanted = ("wind_flaw", "knots") if role == "wind" else ("flaw", "degrees")
    _mark_cells(fixes, kind, pd.Series(unread), table, column, f"a number of {wanted}")
    return np.asarray(values.to_numpy()[cell])


def _times(table: Table, column: str) -> Floats:
    try:
        return table.times(column, blank_ok=True)
    except InputError:
        text = table.text(column, blank_ok=True)
        times = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
        if times.count() * 2 <= len(times):
            raise
        return np.asarray((times - pd.Timestamp(0, tz="UTC")).dt.total_seconds())


def _mark_cells(
    fixes: pd.DataFrame, kind: str, faulty: pd.Series, table: Table, column: str, wanted: str
) -> None:
    if faulty.any():
        cells = table.text(column, blank_ok=True).fillna("")
        mark(fixes, kind, faulty, lambda row: f"{column} is {cells[row][:60]!r}, not {wanted}")
