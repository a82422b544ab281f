"""Another method's estimates for the scored rows, with NaN where it has none."""

from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.cli.scoring.columns import wind_column
from skyfold.cli.scoring.estimates import estimate_column, read_timed
from skyfold.cyclone.tracks import TEN_MINUTE_RATIO
from skyfold.cyclone.tracks.names import name_key
from skyfold.cyclone.tracks.winds import MOST_KNOTS, NOT_KNOTS
from skyfold.errors import InputError
from skyfold.learn.arrays import Array
from skyfold.settings import some

TOLERANCE_MINUTES = 30


def timed_baseline(path: Path, rows: pd.DataFrame) -> Array:
    """For rows of `id`, `storm`, `time` and perhaps `track`, the estimate nearest in time."""
    theirs = _read(path)
    names = theirs["storm"].unique()
    rows = rows.reset_index(drop=True)
    found = np.full((len(rows), 1), np.nan)
    tracks = rows["track"] if "track" in rows else pd.Series([None] * len(rows))
    for (storm, _), own in rows.dropna(subset="time").groupby(["storm", tracks.map(id)]):
        track, key = tracks[own.index[0]], name_key(str(storm))
        same = [n for n in names if name_key(n) == key or (track and track.is_called(n))]
        if same:
            found[own.index, 0] = _nearest(own, theirs[theirs["storm"].isin(same)])
    if np.isnan(found).all():
        ours, others = (some(sorted(set(each["storm"]))) for each in (rows, theirs))
        cause = f"no estimate is within {TOLERANCE_MINUTES} minutes of a scored row of {ours}"
        raise InputError(f"{path}: {cause}; its storms are {others}")
    return found


def _read(path: Path) -> pd.DataFrame:
    table, rows = read_timed(path)
    if table.has("wind_10min") and not wind_column(table):
        rows["wind"] = table.numbers("wind_10min") / TEN_MINUTE_RATIO
    else:
        rows["wind"] = table.numbers(estimate_column(table))
    table.refuse(rows["wind"] > MOST_KNOTS, lambda _: f"this wind {NOT_KNOTS}")
    return rows[rows["wind"] > 0].dropna(subset="time")


def _nearest(ours: pd.DataFrame, theirs: pd.DataFrame) -> Array:
    """Of several estimates for one time, that of the same image, or else their mean."""
    by_time = theirs.groupby("time")["wind"].mean()
    nearest = by_time.reindex(ours["time"], method="nearest", tolerance=TOLERANCE_MINUTES * 60)
    by_image = theirs.groupby(["id", "time"])["wind"].mean()
    same = by_image.reindex(pd.MultiIndex.from_frame(ours[["id", "time"]]))
    return np.asarray(np.where(same.isna(), nearest, same))
