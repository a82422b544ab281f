"""The `aicup` layout: a table with an EWKB track in each row.

See https://www.kaggle.com/competitions/ai-cup-2026-performance.
"""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from skyfold.arrow_files import read_arrow
from skyfold.config.description import Description
from skyfold.config.feature_sets import FEATURE_SETS
from skyfold.errors import InputError
from skyfold.layouts.base import Layout, Part, Request
from skyfold.layouts.labels import groups_of, respell
from skyfold.layouts.staging import (
    Dataset,
    SplitData,
    Staging,
    find_table,
    refuse_duplicates,
    require_table,
)
from skyfold.radar.ewkb import decoded
from skyfold.radar.tracks import Tracks
from skyfold.report.run import Run, Sections
from skyfold.settings import unknown
from skyfold.tables import Table, iter_table, read_table
from skyfold.tables.writer import as_timestamps

SHARD_TRACKS = 25_000
STRAY_SHARE = 0.002
_PROBE_TRACKS = 9
CLASSES = [
    *("Clutter", "Cormorants", "Pigeons", "Ducks", "Geese"),
    *("Gulls", "Birds of Prey", "Waders", "Songbirds"),
]
_ID, _TARGET, _GROUP = "track_id", "bird_group", "primary_observation_id"
_START, _END = "timestamp_start_radar_utc", "timestamp_end_radar_utc"
_NUMBERS = ["airspeed", "min_z", "max_z"]
REQUIRED = [_ID, _START, _END, "trajectory", "trajectory_time", "radar_bird_size", *_NUMBERS]


class AiCup(Layout):
    """Radar tracks, each with its points in one cell."""

    noun = "tracks"

    def read(self, task: dict[str, Any], staging: Staging) -> Dataset:
        data = Path(task["data"])
        splits = {"train": _read_split("train", require_table(data, "train"), staging)}
        if test := find_table(data, "test"):
            splits["test"] = _read_split("test", test, staging)
        labels = splits["train"].labels
        assert labels is not None
        seen = set(labels["label"].dropna().unique())
        # The contest wants all nine columns, even if one of its classes was never seen.
        classes = CLASSES if seen <= set(CLASSES) else sorted(seen)
        first = read_arrow(staging.folder / "train-000.arrow").sort_by("start")[:_PROBE_TRACKS]
        as_table(first.to_pandas()).to_parquet(staging.probe("tracks.parquet"))
        description = Description(task["layout"], _ID, _TARGET, classes)
        return Dataset(description, splits, ["points", "time", "position"])

    def measure(self, paths: list[Path], request: Request) -> Iterator[Part]:
        for path in paths:
            for table in iter_table(path, REQUIRED, SHARD_TRACKS):
                tracks = decoded(raw_tracks(table), path)
                own = {
                    name: resolve_name(FEATURE_SETS[name].function)(tracks, **options)
                    for name, options in request.sets("points").items()
                }
                yield tracks.rows(), own

    def report_sections(self, run: Run) -> Sections:
        from skyfold.report.tracks import track_sections

        return track_sections(run)


def read_tracks(path: str | Path) -> Tracks:
    """The tracks of a file in the `aicup` layout."""
    return decoded(read_raw_tracks(Path(path)), path)


def read_raw_tracks(path: Path) -> pd.DataFrame:
    """The rows of such a file, checked but not decoded."""
    raw = raw_tracks(read_table(path, REQUIRED))
    refuse_duplicates(raw["id"], raw["line"].to_numpy(), path)
    return raw


def as_table(raw: pd.DataFrame) -> pd.DataFrame:
    """Raw tracks under the layout's own headers again."""
    times = {_START: as_timestamps(raw["start"]), _END: as_timestamps(raw["end"])}
    return raw.assign(**{_ID: raw["id"]}, **times)[REQUIRED]


def raw_tracks(table: Table) -> pd.DataFrame:
    """The radar's own columns, and no observer's."""
    raw = pd.DataFrame(
        {
            "id": table.text(_ID),
            "line": table.lines,
            "start": table.times(_START),
            "end": table.times(_END),
            "radar_bird_size": table.text("radar_bird_size", blank_ok=True),
            **{name: table.numbers(name) for name in _NUMBERS},
            **{name: table.text(name) for name in ("trajectory", "trajectory_time")},
        }
    )
    table.refuse(raw["end"] < raw["start"], lambda _: "the track ends before it starts")
    return raw


def _read_split(split: str, path: Path, staging: Staging) -> SplitData:
    training = split == "train"

    def stage(name: str, table: Table) -> tuple[str, pd.DataFrame]:
        raw = raw_tracks(table)
        part = raw[["id", "line"]].assign(time=raw["start"])
        if table.has(_TARGET):
            part["label"] = table.text(_TARGET, blank_ok=True)
        if training and table.has(_GROUP):
            part["group"] = groups_of(table, _GROUP, part["label"])
        return staging.write_tracks(name, raw), part

    staged: dict[str, Future[tuple[str, pd.DataFrame]]] = {}
    # A second thread hashes the file and stages one shard while the next is read.
    with ThreadPoolExecutor(1) as pool:
        last: Future[Any] = pool.submit(staging.use, path)
        required = [*REQUIRED, _TARGET] if training else REQUIRED
        for table in iter_table(path, required, staging.shard_rows or SHARD_TRACKS):
            last.result()
            name = f"{split}-{len(staged):03}"
            last = staged[name] = pool.submit(stage, name, table)
    done = {name: future.result() for name, future in staged.items()}
    shards = {name: (content, len(part)) for name, (content, part) in done.items()}
    rows = pd.concat([part for _, part in done.values()], ignore_index=True)
    refuse_duplicates(rows["id"], rows["line"].to_numpy(), path)
    labels = None
    if "label" in rows:
        labels = rows.filter(["label", "group"]).assign(label=respell(rows["label"], CLASSES))
        foreign = ~labels["label"].isin(CLASSES) & labels["label"].notna()
        # A site may have classes of its own, but a few strays among the usual nine are slips.
        if training and 0 < foreign.sum() <= max(2, STRAY_SHARE * labels["label"].count()):
            stray = rows[foreign].iloc[0]
            cause = unknown("class", stray["label"], CLASSES)
            raise InputError(f"{path}, line {stray['line']}: {cause}")
    return SplitData(path, rows[["id", "time"]], shards, labels)
