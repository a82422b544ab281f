"""The `ioai` layout: colour-enhanced frames whose names give their storms and times.

See `Finals/Practical 2` of https://github.com/ioaiph/2026.
"""

from pathlib import Path
from typing import ClassVar

import pandas as pd

from skyfold.layouts.listed_frames import ListedFrames
from skyfold.layouts.staging import unique_ids
from skyfold.tables import Table

_NAME = r"(?P<storm>[^_/\\]+)_(?:[^/\\]*_)?(?P<time>\d{12})(?:\.\w+)?$"


class Ioai(ListedFrames):
    """The contest allows pixels only, so times serve the folds and no feature."""

    required = ("Filename",)
    target = "WindSpeed"
    tables: ClassVar = {"train": ("train", "train"), "test": ("test", "test")}
    colour, timing = True, "single_frames"

    def rows(self, table: Table) -> pd.DataFrame:
        rows = _named(unique_ids(table, "Filename"))
        if (untimed := rows["time"].isna()).any():
            at, example = int(untimed.argmax()), "2024al02_4kmirimg_202407021900.jpg"
            cause = f"'{rows['id'][at]}' does not give a storm and a time, as {example} does"
            raise table.error(at, cause)
        return rows

    def identify(self, files: list[Path]) -> pd.DataFrame:
        return _named(pd.Series([path.name for path in files], dtype="str"))


def _named(names: pd.Series) -> pd.DataFrame:
    parts = names.str.lower().str.extract(_NAME)
    when = pd.to_datetime(parts["time"], format="%Y%m%d%H%M", errors="coerce")
    seconds = (when - pd.Timestamp(0)).dt.total_seconds()
    return pd.DataFrame({"id": names, "storm": parts["storm"], "time": seconds})
