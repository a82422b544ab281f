"""IBTrACS CSV: a row of units under the header, and the winds of many agencies."""

from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.cyclone.tracks.columns import located, numbers
from skyfold.cyclone.tracks.winds import TEN_MINUTE_RATIO
from skyfold.tables import Table, iter_table

NAMES = ("SID", "ISO_TIME")

_ROWS_AT_ONCE = 50_000
_ONE_MINUTE = ("hurdat_atl", "hurdat_epa", "cphc", "atcf")
# CMA's two-minute and New Delhi's three-minute winds are neither kind, and are not used.
_TEN_MINUTE = ("tokyo", "reunion", "bom", "nadi", "wellington", "hko")
_RATIOS = {"USA_WIND": 1.0} | {f"{name.upper()}_WIND": TEN_MINUTE_RATIO for name in _TEN_MINUTE}
_WMO_RATIOS = dict.fromkeys(_ONE_MINUTE, 1.0) | dict.fromkeys(_TEN_MINUTE, TEN_MINUTE_RATIO)


def read_ibtracs(path: Path) -> pd.DataFrame:
    """The fixes of an IBTrACS CSV, with one-minute winds."""
    chunks = iter_table(path, [*NAMES, "LAT", "LON"], _ROWS_AT_ONCE)
    fixes = pd.concat(map(_fixes, chunks), ignore_index=True)
    # Agencies disagree by tens of knots, so a storm takes all its winds from the first with any.
    sources = [name for name in (*_RATIOS, "WMO_WIND") if name in fixes]
    converted = pd.Series(False, fixes.index)
    for source in reversed(sources):
        has_any = (fixes[source] > 0).groupby(fixes["storm"]).transform("any")
        fixes["wind"] = fixes["wind"].mask(has_any, fixes[source])
        converted = converted.mask(has_any, _RATIOS.get(source, fixes["WMO_RATIO"]) != 1)
    return fixes.drop(columns=[*sources, "WMO_RATIO"]).assign(converted=converted)


def _fixes(table: Table) -> pd.DataFrame:
    fixes = located(table, _text(table, "SID"), "ISO_TIME", "LAT", "LON")
    fixes["name"], fixes["code"] = _text(table, "NAME"), _text(table, "USA_ATCF_ID")
    for column, ratio in _RATIOS.items():
        if table.has(column):
            fixes[column] = numbers(fixes, table, column, "wind") / ratio
    ratios = _text(table, "WMO_AGENCY").str.lower().map(_WMO_RATIOS).to_numpy(float)
    fixes["WMO_RATIO"] = np.nan_to_num(ratios, nan=1)
    if table.has("WMO_WIND"):
        fixes["WMO_WIND"] = numbers(fixes, table, "WMO_WIND", "wind") / ratios
    unnamed = fixes["storm"] == ""  # The row of units.
    table.refuse(unnamed & np.isfinite(fixes["time"]), lambda _: "this fix has no SID")
    # A spur is a second opinion on part of a storm that has a main track.
    return fixes[~unnamed & ~_text(table, "TRACK_TYPE").str.lower().str.startswith("spur")]


def _text(table: Table, column: str) -> pd.Series:
    if not table.has(column):
        return pd.Series([""] * len(table), dtype="str")
    return table.text(column, blank_ok=True).fillna("")
