"""The `nasa` layout: grey frames, with tables of their storms, times and winds.

See https://doi.org/10.34911/rdnt.xs53up.
"""

from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.files import stamp
from skyfold.layouts.listed_frames import ListedFrames
from skyfold.layouts.staging import Dataset, Staging, tables_named, unique_ids
from skyfold.layouts.storms import typical_step
from skyfold.tables import Table, read_table

_MOST_LATITUDE = 70
_LEAST_STEP = 25
"""Seconds. No satellite scans faster, so smaller steps are hours or frame numbers."""
_MOST_MINUTES_APART, _MOST_MINUTES_OLD = 6 * 60, 15 * 24 * 60
"""Of a typical storm's frames. As seconds, this age would be a life of only six hours."""


class Nasa(ListedFrames):
    """Grey frames whose times may be used."""

    required = ("image_id", "storm_id", "relative_time")
    target = "wind_speed"
    tables: ClassVar = {
        "train": ("training_set_features", "training_set_labels"),
        "test": ("test_set_features", "test_set_labels"),
    }
    colour, timing = False, "storm_times"

    def read(self, task: dict[str, Any], staging: Staging) -> Dataset:
        """Refuse times in minutes."""
        dataset = super().read(task, staging)
        for split in dataset.splits.values():
            if not task.get("extrapolate") and (cause := _in_minutes(split.rows)):
                advice = "if these are rapid scans of new storms, set 'extrapolate: true'"
                raise InputError(f"{split.file}: {cause}; {advice}")
        return dataset

    def doubt_of_history(self, rows: pd.DataFrame) -> str:
        """Times in minutes, among the frames that a table lists."""
        listed = rows[~rows["dated"] & ~rows["untimed"]]
        return _in_minutes(listed) if len(listed) > 1 else ""

    def rows(self, table: Table) -> pd.DataFrame:
        """Each listed frame's storm, time, age and any latitude."""
        ids = unique_ids(table, "image_id")
        storms, times = table.text("storm_id"), table.numbers("relative_time", blank_ok=False)
        rows = pd.DataFrame({"id": ids, "storm": storms.str.lower(), "time": times})
        rows["age"] = times
        if name := next(filter(table.has, ("lat", "latitude")), None):
            rows["lat"] = lat = table.numbers(name)
            table.refuse(
                abs(lat) > _MOST_LATITUDE, lambda at: f"no storm is at latitude {lat[at]:g}"
            )
        if (step := typical_step(rows)) < _LEAST_STEP:
            cause = f"a storm's frames are typically {step:g} apart"
            raise InputError(f"{table.path}: {cause}; relative_time must be in seconds")
        return rows

    def identify(self, files: list[Path]) -> pd.DataFrame:
        """From the layout's own tables, beside the images or one folder up."""
        ids = pd.Series([path.stem for path in files], dtype="str")
        parents = {folder.absolute() for folder in {file.parent for file in files}}
        tables = [
            path
            for folder in sorted(parents | {parent.parent for parent in parents})
            for path in _tables_in(folder, stamp(folder))
        ]
        found = pd.DataFrame(
            {"storm": None, **dict.fromkeys(("time", "age", "lat"), np.nan)}, ids.index
        )
        for path in tables:
            found = found.fillna(_rows_by_id(path, stamp(path)).reindex(ids).set_axis(ids.index))
        return found.assign(id=ids)


def _in_minutes(rows: pd.DataFrame) -> str:
    """Minutes pass for rapid scans, but for the storms' short lives."""
    step, life = typical_step(rows), rows.groupby("storm")["age"].max().median()
    if not (step <= _MOST_MINUTES_APART and life < _MOST_MINUTES_OLD):
        return ""
    return (
        f"frames are typically {step:g} apart and a storm ends at {life:g}, which looks like "
        "minutes, but relative_time must be in seconds since the storm's start"
    )


# A loaded model is often given one frame at a time. The stamps tell when to look again.
@lru_cache
def _tables_in(folder: Path, _stamp: str) -> list[Path]:
    stems = ("test_set_features", "training_set_features")
    return [path for stem in stems for path in tables_named(folder, stem)]


@lru_cache(4)
def _rows_by_id(path: Path, _stamp: str) -> pd.DataFrame:
    return Nasa().rows(read_table(path, Nasa.required)).set_index("id")
