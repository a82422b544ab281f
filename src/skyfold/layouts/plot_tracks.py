"""Gather plots in any order into tracks, without a loop over either."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skyfold.errors import InputError
from skyfold.layouts.plot_table import PlotTable
from skyfold.radar import earth
from skyfold.radar.segments import Floats, Integers, Segments, offsets_of
from skyfold.radar.tracks import Tracks

SHARD_PLOTS = 1_500_000
MOST_PLOTS = 100_000
TIED_SHARE = 0.5
JUMP_METRES, JUMP_SPEED = 10_000.0, 300.0
"""No one target moves further than this, plus this speed, between two plots."""


class PlotTracks:
    """The tracks of a table, in the order in which they start."""

    def __init__(self, plots: PlotTable, pause: float) -> None:
        self.plots = plots
        self._order = _in_order(plots)
        code, time = (plots.columns[role][self._order] for role in ("track", "time"))
        new_id = np.append(True, code[1:] != code[:-1])
        self._firsts = np.flatnonzero(new_id | np.append(True, np.diff(time) > pause))
        self._counts = np.diff(self._firsts, append=len(code))
        self._by_start = np.argsort(time[self._firsts], kind="stable")
        firsts = self._firsts[self._by_start]
        self.counts = self._counts[self._by_start]
        self.reused = ~new_id[firsts]
        """Whether an earlier track has the same id of the radar's."""
        ids = plots.text("track", code[firsts])
        ids[self.reused] += "@" + _stamps(time[firsts][self.reused]).array
        self.rows = pd.DataFrame({"id": ids, "time": time[firsts]})
        self.refuse(ids.duplicated(), "a reuse of another id is given this name; rename it")
        self.refuse(self.counts > MOST_PLOTS, f"it has over {MOST_PLOTS:,} plots")

    def refuse(self, faulty: Any, cause: str) -> None:
        """Raise for the first faulty track, at the line of its first plot."""
        if len(tracks := np.flatnonzero(faulty)):
            raise self.plots.error(self._order[self._firsts[self._by_start[tracks[0]]]], cause)

    def shared(self, role: str, key: Callable[[str], str] = str) -> pd.Series:
        """Each track's one value, which any of its plots may give. Values of one `key` agree."""
        codes, words = self.plots.columns[role][self._order], self.plots.words[role].to_pylist()
        chosen = np.maximum.reduceat(codes, self._firsts)
        expected = np.repeat(chosen, self._counts)
        differs = np.flatnonzero((codes != expected) & (codes >= 0))
        if len(differs):
            keys = np.unique(list(map(key, words)), return_inverse=True)[1]
            differs = differs[keys[codes[differs]] != keys[expected[differs]]]
        if len(differs):
            here, there = words[codes[differs[0]]], words[expected[differs[0]]]
            cause = f"the {role} is '{here}' here and '{there}' on another plot; keep one"
            advice = "or shorten 'pause' if these are two tracks"
            raise self.plots.error(self._order[differs[0]], f"{cause}, {advice}")
        return self.plots.text(role, chosen[self._by_start])

    def shards(self, most_tracks: int) -> Iterator[Tracks]:
        """All tracks, whole, in parts that are bounded in both tracks and plots."""
        offsets, start = offsets_of(self.counts), 0
        while start < len(self.counts):
            fitting = int(np.searchsorted(offsets, offsets[start] + SHARD_PLOTS, "right")) - 1
            stop = min(start + most_tracks, fitting)
            yield self._tracks(slice(start, stop))
            start = stop

    def _tracks(self, part: slice) -> Tracks:
        counts, columns = self.counts[part], self.plots.columns
        offsets, points = offsets_of(counts), Segments(counts)
        shifts = self._firsts[self._by_start[part]] - offsets[:-1]
        plots = self._order[np.repeat(shifts, counts) + np.arange(offsets[-1])]
        time, lon, lat, alt, rcs = (
            columns[role][plots] if role in columns else np.full(len(plots), np.nan)
            for role in ("time", "lon", "lat", "altitude", "rcs")
        )
        start = points.first(time)
        summary = pd.DataFrame(
            {
                "id": self.rows["id"].array[part],
                "start": start,
                "end": points.last(time),
                "radar_bird_size": pd.Series(None, range(len(counts)), "str"),
                "airspeed": np.nan,
                "min_z": points.min(alt),
                "max_z": points.max(alt),
            }
        )
        if "airspeed" in columns:
            summary["airspeed"] = points.mean(columns["airspeed"][plots])
        if "size" in columns:
            commonest = _commonest(columns["size"][plots], counts)
            summary["radar_bird_size"] = self.plots.text("size", commonest)
        # Seconds since 1970 are only good to a fraction of a microsecond.
        seconds = (time - np.repeat(start, counts)).round(6)
        tracks = Tracks(offsets, lon, lat, alt, rcs, seconds, summary)
        self._refuse_jumps(tracks, plots)
        return tracks

    def _refuse_jumps(self, tracks: Tracks, plots: Integers) -> None:
        north, east = np.diff(tracks.lat), np.diff(tracks.lon)
        far = np.abs(north) + np.abs(east) > JUMP_METRES / earth.METRES_PER_DEGREE
        far[tracks.offsets[1:-1] - 1] = False
        at = np.flatnonzero(far)
        metres = earth.length(
            earth.wrap(east[at]) * earth.metres_per_degree_east(tracks.lat[at]),
            north[at] * earth.METRES_PER_DEGREE,
        )
        seconds = tracks.seconds[at + 1] - tracks.seconds[at]
        if (jumps := metres > JUMP_METRES + JUMP_SPEED * seconds).any():
            first = jumps.argmax()
            cause = f"it moves {metres[first] / 1000:.0f} km in {seconds[first]:g} s"
            advice = "delete a false plot, or give two radars ids of their own"
            raise self.plots.error(plots[at[first] + 1], f"{cause}; {advice}")


def _in_order(plots: PlotTable) -> Integers:
    """The plots by id and then time, without repeats."""
    columns = plots.columns
    order = np.argsort(columns["time"])
    # With its rank in time packed below each id, a plain sort does what `lexsort` is slow at.
    keys = columns["track"][order].astype(np.int64)
    keys <<= 32
    keys |= np.arange(len(order), dtype=np.uint32)
    keys.sort()
    keys &= 0xFFFFFFFF
    order = order[keys]
    del keys
    tied = _repeats(columns["track"][order]) & _repeats(columns["time"][order])
    if not tied.any():
        return order
    # The other values settle the order within a moment, and bring copies together.
    at = np.flatnonzero(tied | np.roll(tied, -1))
    values = [column[order[at]] for column in reversed(columns.values())]
    order[at] = order[at][np.lexsort([*values, np.cumsum(~tied[at])])]
    copies = at[np.logical_and.reduce([_repeats(each[order[at]]) for each in columns.values()])]
    if tied.sum() - len(copies) > TIED_SHARE * (len(order) - len(copies)):
        cause = "most plots have the time of another in their track; give times to the second"
        raise InputError(f"{plots.paths[0]}: {cause}, or finer if the radar scans faster")
    return np.delete(order, copies)


def _repeats(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Mark each value that has the bits of the one before."""
    bits = values.view(f"i{values.itemsize}")
    return np.append(False, bits[1:] == bits[:-1])


def _commonest(codes: NDArray[np.int32], counts: Integers) -> Integers:
    """Each track's commonest code other than -1, if it has any."""
    width = int(codes.max()) + 2
    keys = np.repeat(np.arange(len(counts)) * width, counts) + codes + 1
    keys, votes = np.unique(keys, return_counts=True)
    track, code = np.divmod(keys, width)
    ranked = np.lexsort([-votes * (code > 0), track])
    return np.asarray(code[ranked][~_repeats(track)] - 1)


def _stamps(seconds: Floats) -> pd.Series:
    times = pa.array(seconds.astype("datetime64[s]"))
    return pd.Series(pc.strftime(times, "%Y%m%dT%H%M%SZ"), dtype="str")
