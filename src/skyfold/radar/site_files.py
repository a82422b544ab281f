"""A wind farm's tables: its turbines, and what its cameras detected."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.radar.segments import Floats
from skyfold.settings import unknown
from skyfold.tables import Table, normalise, read_table

_PLACE = {"lon": (-180, 180), "lat": (-90, 90)}
_DETECTION = {
    **{f"camera_{name}": limits for name, limits in _PLACE.items()},
    "camera_alt": (-500, 9000),
    "bearing": (-180, 360),
    "elevation": (-90, 90),
    "confidence": (0, 1),
}


def read_turbines(path: Path) -> pd.DataFrame:
    """`turbine`, `lon` and `lat`. Turbines without names are counted from 1."""
    table = read_table(path, list(_PLACE))
    column = next(filter(table.has, ("turbine", "name")), None)
    numbers = pd.Series(range(1, len(table) + 1)).astype("str")
    names = table.text(column, blank_ok=True).fillna(numbers) if column else numbers
    return pd.DataFrame({"turbine": list(names), **_numbers_within(table, _PLACE)})


def read_detections(path: Path, classes: Sequence[str], rename: Mapping[str, str]) -> pd.DataFrame:
    """Detections with their `line`. `rename` gives the class for a detector's own names."""
    table = read_table(path, ["time", "class", *_DETECTION])
    known = {name: name for name in classes} | dict(rename)
    written = table.text("class")
    spelled = {normalise(name): meant for name, meant in known.items()}
    named = written.map({name: spelled.get(normalise(name)) for name in written.unique()})
    for position in np.flatnonzero(named.isna())[:1]:
        cause = unknown("class", repr(written.iloc[position][:60])[1:-1], known)
        raise table.error(position, f"{cause} (the key 'cameras.rename' maps other names)")
    columns = {"line": table.lines, "time": table.times("time"), "class": named}
    return pd.DataFrame(columns | _numbers_within(table, _DETECTION))


def _numbers_within(table: Table, limits: Mapping[str, tuple[int, int]]) -> dict[str, Floats]:
    columns = {name: table.numbers(name, blank_ok=False) for name in limits}
    for name, (low, high) in limits.items():
        for position in np.flatnonzero((columns[name] < low) | (columns[name] > high))[:1]:
            value = columns[name][position]
            raise table.error(position, f"{name} is {value:g}; expected {low} to {high}")
    return columns
