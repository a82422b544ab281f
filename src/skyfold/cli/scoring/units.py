"""The storms, days or groups that intervals resample."""

from contextlib import suppress

import numpy as np
import pandas as pd

from skyfold.cli.scoring.match import Columns
from skyfold.errors import InputError
from skyfold.layouts.ioai import Ioai
from skyfold.learn.splits import held_out_units
from skyfold.tables import Table

_NASA_ID = r"^([A-Za-z]+)_\d+$"
_RADAR_GROUP = "primary_observation_id"


def describe_rows(truth: Table, named: Columns) -> pd.DataFrame:
    """The `storm`, `time` and `group` of each row, from the named columns or else as found."""
    rows = pd.DataFrame(index=range(len(truth)))
    if named.time:
        rows["time"] = truth.times(named.time)
    if named.group:
        rows["group"] = truth.text(named.group).str.lower()
    return rows if named.time or named.group else rows.assign(**_found(truth))


def coarsest_units(rows: pd.DataFrame) -> pd.Series:
    """Each row's unit under the coarsest scheme that has more than one, named for the scheme."""
    units = held_out_units(rows.reset_index(drop=True), "storm" if "storm" in rows else None)
    return units[next((name for name in units if units[name].nunique() > 1), units.columns[-1])]


def _found(truth: Table) -> dict[str, pd.Series]:
    if truth.has("Filename"):
        with suppress(InputError):
            return dict(Ioai().rows(truth)[["storm", "time"]])
    found = {}
    if truth.has("storm_id"):
        found["storm"] = truth.text("storm_id", blank_ok=True).str.lower()
    elif truth.has("storm"):
        found["storm"] = truth.text("storm", blank_ok=True).str.lower()
    elif truth.has("image_id"):
        found["storm"] = truth.text("image_id").str.extract(_NASA_ID)[0].str.lower()
    if truth.has("relative_time"):
        found["time"] = pd.Series(truth.numbers("relative_time"))
    elif name := next((name for name in truth.columns if truth.kind(name) == "time"), None):
        found["time"] = pd.Series(truth.times(name, blank_ok=True))
    if truth.has(_RADAR_GROUP):
        found["group"] = truth.text(_RADAR_GROUP, blank_ok=True)
    return {role: values for role, values in found.items() if np.all(values.notna())}
