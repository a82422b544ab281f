"""The `ioai` layout: colour-enhanced frames whose names give their storms and times.

See `Finals/Practical 2` of https://github.com/ioaiph/2026.
"""

from pathlib import Path
from typing import ClassVar

import pandas as pd

from skyfold.layouts.image_files import storms_and_times
from skyfold.layouts.listed_frames import ListedFrames
from skyfold.layouts.staging import unique_ids
from skyfold.tables import Table


class Ioai(ListedFrames):
    """The contest allows pixels only, so times serve the folds and no feature."""

    required = ("Filename",)
    target = "WindSpeed"
    tables: ClassVar = {"train": ("train", "train"), "test": ("test", "test")}
    colour, timing = True, "single_frames"

    def rows(self, table: Table) -> pd.DataFrame:
        """Each listed frame's storm and time, from its name."""
        rows = storms_and_times(unique_ids(table, "Filename"))
        if (untimed := rows["time"].isna()).any():
            at, example = int(untimed.argmax()), "2024al02_4kmirimg_202407021900.jpg"
            cause = f"'{rows['id'][at]}' does not give a storm and a time, as {example} does"
            raise table.error(at, cause)
        return rows

    def identify(self, files: list[Path]) -> pd.DataFrame:
        """Each image's storm and time, if its name gives them."""
        return storms_and_times([path.name for path in files])
