"""Radar tracks as flat arrays of points."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike

from skyfold.errors import InputError
from skyfold.radar.earth import METRES_PER_DEGREE, metres_per_degree_east, wrap
from skyfold.radar.segments import Floats, Integers, Segments, offsets_of

SUMMARY_COLUMNS = ("id", "start", "end", "radar_bird_size", "airspeed", "min_z", "max_z")
POINT_COLUMNS = ("lon", "lat", "alt", "rcs", "seconds")
TRACKS_PER_BATCH = 512
SAME_SCAN_SECONDS = (0.05, 0.5)
"""Plots closer than the first are always of one scan, and those beyond the second never."""

Columns = Mapping[str, ArrayLike]


class TrackError(InputError):
    """A fault in the track at `position`, counted from 0."""

    def __init__(self, cause: str, position: int = 0) -> None:
        super().__init__(cause)
        self.position = position


def refuse_square_metres(rcs: Floats, file: object) -> None:
    """Birds reflect far less than 1 m²: below 0 in dB, but between 0 and 1 in m²."""
    if (rcs < 0).any() or not (known := rcs[rcs > 0]).size:
        return
    if (median := np.median(known)) < 1:
        cause = f"the RCS seems to be in m², as none is negative and its median is {median:.2g}"
        raise InputError(f"{file}: {cause}; convert it to dB with 10 * log10(rcs)")


@dataclass(frozen=True)
class Tracks:
    """Track `i` owns the points `offsets[i]:offsets[i + 1]` and row `i` of `summary`."""

    offsets: Integers
    lon: Floats
    lat: Floats
    alt: Floats
    """Metres."""
    rcs: Floats
    """Radar cross-section in dB; NaN if the radar gives none."""
    seconds: Floats
    """Since the track's start."""
    summary: pd.DataFrame
    """The `SUMMARY_COLUMNS`; `start` and `end` are seconds since 1970 UTC."""

    def __len__(self) -> int:
        return len(self.summary)

    @cached_property
    def points(self) -> Segments:
        """Which points belong to which track."""
        return Segments(np.diff(self.offsets))

    @cached_property
    def centre(self) -> tuple[Floats, Floats]:
        """Each track's mean longitude and latitude, also across the date line."""
        first = self.points.first(self.lon)
        east = self.points.mean(wrap(self.lon - self.points.spread(first)))
        return wrap(first + east), self.points.mean(self.lat)

    @cached_property
    def ground_metres(self) -> tuple[Floats, Floats]:
        """Each point's distance east and north of its track's centre."""
        (lon, lat), spread = self.centre, self.points.spread
        east = wrap(self.lon - spread(lon)) * spread(metres_per_degree_east(lat))
        return east, (self.lat - spread(lat)) * METRES_PER_DEGREE

    def reported(self, name: str) -> Floats:
        """A numeric column of the summary."""
        return np.asarray(self.summary[name], dtype=np.float64)

    def midpoint_times(self) -> Floats:
        """The middle of each track, in seconds since 1970 UTC."""
        return (self.reported("start") + self.reported("end")) / 2

    def rows(self) -> pd.DataFrame:
        """The `id`, `time`, `lon` and `lat` of each track's middle, and its mean `altitude`."""
        lon, lat = self.centre
        place = {"lon": lon, "lat": lat, "altitude": self.points.mean(self.alt)}
        return pd.DataFrame(
            {"id": self.summary["id"].array, "time": self.midpoint_times(), **place}
        )

    def slice(self, start: int, stop: int) -> Self:
        """The tracks from `start` up to `stop`."""
        offsets = self.offsets[start : stop + 1]
        points = {name: getattr(self, name)[offsets[0] : offsets[-1]] for name in POINT_COLUMNS}
        return type(self)(offsets - offsets[0], summary=self.summary.iloc[start:stop], **points)

    def one_plot_per_scan(self) -> Self:
        """Without the plots that follow another within a quarter of the track's usual step.

        Such a plot is a second echo, and its distance from the first is no movement.
        """
        points, steps = self.points, self.points.pairs
        seconds = points.diff(self.seconds)
        if not (seconds < SAME_SCAN_SECONDS[1]).any():
            return self
        # Not the median, as every other step may be such a one.
        [usual] = steps.quantiles(seconds, [0.75])
        kept = ~points.has_previous
        kept[points.has_previous] = seconds >= steps.spread(np.clip(usual / 4, *SAME_SCAN_SECONDS))
        columns = {name: getattr(self, name)[kept] for name in POINT_COLUMNS}
        offsets = offsets_of(points.sum(kept).astype(np.int64))
        return type(self)(offsets, summary=self.summary, **columns)

    def tabulate(self, describe: Callable[[Self], Columns]) -> pd.DataFrame:
        """A float32 table of `describe`, on one plot per scan, in batches that fit a CPU cache."""
        starts = range(0, max(len(self), 1), TRACKS_PER_BATCH)
        slices = (self.slice(start, start + TRACKS_PER_BATCH) for start in starts)
        batches = [describe(each.one_plot_per_scan()) for each in slices]
        return pd.DataFrame(
            {
                name: np.concatenate([batch[name] for batch in batches], dtype=np.float32)
                for name in batches[0]
            }
        )

    def to_arrow(self) -> pa.Table:
        """One row per track, with its points as lists."""
        columns = {name: pa.array(self.summary[name]) for name in SUMMARY_COLUMNS}
        for name in POINT_COLUMNS:
            columns[name] = pa.LargeListArray.from_arrays(self.offsets, getattr(self, name))
        return pa.table(columns)

    @classmethod
    def from_arrow(cls, table: pa.Table) -> Self:
        """The tracks that `to_arrow` stored."""
        lists = {name: table[name].combine_chunks() for name in POINT_COLUMNS}
        offsets = lists["lon"].offsets.to_numpy().astype(np.int64)
        points = {name: column.flatten().to_numpy() for name, column in lists.items()}
        summary = table.select(SUMMARY_COLUMNS).to_pandas()
        return cls(offsets - offsets[0], summary=summary, **points)
