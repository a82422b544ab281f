"""Winds of storms at times: an ioai submission, the output of `predict`, or another method's."""

from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.cli.scoring.columns import others, wind_column
from skyfold.cyclone.tracks import has_columns, storm_code
from skyfold.errors import InputError
from skyfold.layouts.ioai import Ioai
from skyfold.learn.arrays import Array
from skyfold.tables import Table, read_table

TIMED = ("storm", "time")


def is_timed(path: Path) -> bool:
    """Whether its rows give a storm and a time, in columns or in ioai names."""
    return has_columns(path, TIMED) or has_columns(path, Ioai.required)


def read_timed(path: Path) -> tuple[Table, pd.DataFrame]:
    """The table, and the `id`, `storm` and `time` of each row."""
    if not is_timed(path):
        cause = "needs the columns storm and time, or ioai names in a column Filename"
        read_table(path, [])  # A file that is no table at all has a better message.
        raise InputError(f"{path}: to be matched with a track, it {cause}")
    if not has_columns(path, TIMED):
        table = read_table(path, Ioai.required)
        rows = Ioai().rows(table)
        return table, rows.assign(storm=rows["storm"].map(storm_code))
    table = read_table(path, TIMED)
    ids = pd.Series([f"line {line}" for line in table.lines], dtype="str")
    if name := next(filter(table.has, ("image_id", *Ioai.required)), None):
        ids = table.text(name, blank_ok=True).fillna(ids)
    storms = table.text("storm", blank_ok=True).fillna("")
    times = table.times("time", blank_ok=True)
    return table, pd.DataFrame({"id": ids, "storm": storms, "time": times})


def estimate_column(table: Table) -> str:
    """The column of winds, which beside `Filename` alone may have any name."""
    outputs = others(table, "Filename")
    if name := outputs[0] if len(outputs) == 1 else wind_column(table):
        return name
    raise InputError(f"{table.path}: has no column of winds; call it wind_speed or wind")


def predictions(table: Table, outputs: list[str]) -> Array:
    """(rows, outputs). Only a row that names its `problem` may be blank, and is then all NaN."""
    if not table.has("problem"):
        return np.column_stack([table.numbers(name, blank_ok=False) for name in outputs])
    values = np.column_stack([table.numbers(name) for name in outputs])
    blank = np.asarray(np.isnan(values).any(axis=1))
    unexplained = blank & table.text("problem", blank_ok=True).isna()
    table.refuse(unexplained, lambda _: "this row has neither a prediction nor a problem")
    return np.where(blank[:, None], np.nan, values)


def bounds(table: Table) -> Array | None:
    """(rows, 2) from `lower` and `upper`, if the table has them."""
    if not (table.has("lower") and table.has("upper")):
        return None
    lower, upper = table.numbers("lower"), table.numbers("upper")
    table.refuse(lower > upper, lambda _: "lower is above upper")
    return np.column_stack([lower, upper])
