"""The `aicup` layout: a table with a whole track in each row.

See https://www.kaggle.com/competitions/ai-cup-2026-performance.
"""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from skyfold.arrow_files import write_arrow
from skyfold.config.description import Description
from skyfold.errors import InputError
from skyfold.layouts.base import Layout, Part, Request
from skyfold.layouts.labels import groups_of, names_or_blanks, respell
from skyfold.layouts.new_tracks import measure_tracks
from skyfold.layouts.staging import (
    Dataset,
    SplitData,
    Staging,
    find_table,
    refuse_duplicates,
    require_table,
)
from skyfold.radar.ewkb import decoded
from skyfold.radar.tracks import Tracks, refuse_square_metres
from skyfold.report.run import Run, Sections
from skyfold.settings import unknown
from skyfold.tables import Table, iter_table, read_table
from skyfold.tables.writer import as_timestamps

CHUNK_TRACKS, CHUNKS_PER_SHARD = 10_000, 5
"""Small chunks of text reuse their memory, and large shards need few jobs."""
STRAY_SHARE = 0.002
_PROBE_TRACKS = 9
CLASSES = [
    *("Clutter", "Cormorants", "Pigeons", "Ducks", "Geese"),
    *("Gulls", "Birds of Prey", "Waders", "Songbirds"),
]
_ID, _TARGET, _GROUP = "track_id", "bird_group", "primary_observation_id"
_START, _END = "timestamp_start_radar_utc", "timestamp_end_radar_utc"
_NUMBERS = ["airspeed", "min_z", "max_z"]
_SIZE, _RCS = "radar_bird_size", "rcs"
_OPTIONAL = {_SIZE: f"'{_SIZE}'", "airspeed": "'airspeed'", _RCS: "RCS (the trajectory's M)"}
"""What a radar may not measure, each with its name in messages."""
REQUIRED = [_ID, _START, _END, "trajectory_time"]
"""Besides the `trajectory`, which GeoParquet calls `geometry`."""


class _Chunk(NamedTuple):
    rows: pd.DataFrame
    given: set[str]
    first: pd.DataFrame
    """The earliest raw tracks, for the probe."""


class AiCup(Layout):
    """Radar tracks, each with its points in one cell."""

    noun = "tracks"

    def read(self, task: dict[str, Any], staging: Staging) -> Dataset:
        """Check, decode and stage the tracks of a data folder."""
        data = Path(task["data"])
        path = require_table(data, "train")
        train, given = _read_split("train", path, staging, set(_OPTIONAL), {})
        forms = next(iter_table(path, REQUIRED, _PROBE_TRACKS)).forms([], [_START, _END])
        splits = {"train": train}
        if test := find_table(data, "test"):
            splits["test"], in_test = _read_split("test", test, staging, given, forms)
            _refuse_lacking(given - in_test, test)
        labels = splits["train"].labels
        assert labels is not None
        seen = set(labels["label"].dropna().unique())
        # The contest wants all nine columns, even if one of its classes was never seen.
        classes = CLASSES if seen <= set(CLASSES) else sorted(seen)
        absent = [name for name in _OPTIONAL if name not in given]
        description = Description(task["layout"], _ID, _TARGET, classes, forms=forms)
        description.columns = dict.fromkeys(absent, "absent")
        return Dataset(description, splits, ["points", "time", "position"])

    def measure(self, paths: list[Path], request: Request) -> Iterator[Part]:
        """The features of new tracks, a chunk at a time."""
        used = _OPTIONAL.keys() - request.description.columns.keys()
        for path in paths:
            given: set[str] = set()
            for table in iter_table(path, REQUIRED, CHUNK_TRACKS):
                table.assume(request.description.forms)
                tracks, found = _decode_only(used, raw_tracks(table), path)
                given |= found
                yield measure_tracks(tracks, request)
            _refuse_lacking(used - given, path)

    def report_sections(self, run: Run) -> Sections:
        """Sample tracks of each class."""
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
    columns = [_ID, _START, _END, "trajectory", "trajectory_time", _SIZE, *_NUMBERS]
    return raw.assign(**{_ID: raw["id"]}, **times).filter(columns)


def raw_tracks(table: Table) -> pd.DataFrame:
    """The radar's own columns, and no observer's."""
    line = "geometry" if table.has("geometry") and not table.has("trajectory") else "trajectory"
    raw = pd.DataFrame(
        {
            "id": table.text(_ID),
            "line": table.lines,
            "start": table.times(_START),
            "end": table.times(_END),
            **({_SIZE: names_or_blanks(table, _SIZE)} if table.has(_SIZE) else {}),
            **{name: table.numbers(name) for name in _NUMBERS if table.has(name)},
            "trajectory": table.text(line),
            "trajectory_time": table.text("trajectory_time"),
        }
    )
    table.refuse(raw["end"] < raw["start"], lambda _: "the track ends before it starts")
    return raw


def _decode_only(used: set[str], raw: pd.DataFrame, path: Path) -> tuple[Tracks, set[str]]:
    """The tracks with no optional values but the `used` ones, and which of those they have."""
    raw = raw.drop(columns=[name for name in _OPTIONAL if name not in used], errors="ignore")
    tracks = decoded(raw, path)
    if _RCS not in used:
        tracks = replace(tracks, rcs=np.full_like(tracks.rcs, np.nan))
    refuse_square_metres(tracks.rcs, path)
    return tracks, used.intersection(raw) | (set() if np.isnan(tracks.rcs).all() else {_RCS})


def _refuse_lacking(lacking: set[str], path: Path) -> None:
    if names := " and no ".join(words for name, words in _OPTIONAL.items() if name in lacking):
        advice = "add it, or train on tracks without it"
        raise InputError(f"{path}: has no {names}, which the training tracks have; {advice}")


def _read_split(
    split: str, path: Path, staging: Staging, used: set[str], forms: dict[str, str]
) -> tuple[SplitData, set[str]]:
    """Stage a file's decoded tracks. Also gives which of the optional values `used` it has."""
    training = split == "train"

    def decode(table: Table, points: list[pa.Table]) -> _Chunk:
        table.assume(forms)
        raw = raw_tracks(table)
        part = raw[["id", "line"]].assign(time=raw["start"])
        if table.has(_TARGET):
            part["label"] = names_or_blanks(table, _TARGET)
        if training and table.has(_GROUP):
            part["group"] = groups_of(table, _GROUP, part["label"])
        tracks, given = _decode_only(used, raw, path)
        points.append(tracks.to_arrow())
        first = _earliest(raw.assign(no_rcs=np.isnan(tracks.points.first(tracks.rcs))))
        return _Chunk(part, given, first)

    def stage(name: str, points: list[pa.Table]) -> tuple[str, int]:
        shard = pa.concat_tables(points)
        return staging.store(f"{name}.arrow", partial(write_arrow, shard)), len(shard)

    required = [*REQUIRED, _TARGET] if training else REQUIRED
    tables = iter_table(path, required, staging.shard_rows or CHUNK_TRACKS)
    more = 0 if staging.shard_rows else CHUNKS_PER_SHARD - 1
    chunks: list[Future[_Chunk]] = []
    staged: dict[str, Future[tuple[str, int]]] = {}
    # A second thread hashes the file, and decodes one chunk while the next is read.
    with ThreadPoolExecutor(1) as pool:
        hashed = pool.submit(staging.use, path)
        for opening in tables:
            name, points = f"{split}-{len(staged):03}", list[pa.Table]()
            for table in chain([opening], islice(tables, more)):
                (chunks[-1] if chunks else hashed).result()
                chunks.append(pool.submit(decode, table, points))
            staged[name] = pool.submit(stage, name, points)
    done = [chunk.result() for chunk in chunks]
    shards = {name: future.result() for name, future in staged.items()}
    rows = pd.concat([chunk.rows for chunk in done], ignore_index=True)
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
    if training:
        first = _earliest(pd.concat([chunk.first for chunk in done], ignore_index=True))
        as_table(first).to_parquet(staging.probe("tracks.parquet"), index=False)
    given = {name for chunk in done for name in chunk.given}
    return SplitData(path, rows[["id", "time"]], shards, labels), given


def _earliest(raw: pd.DataFrame) -> pd.DataFrame:
    """Those with RCS come first, or a model that needs it would refuse its own probe."""
    chosen = np.lexsort((raw["start"], raw["no_rcs"]))[:_PROBE_TRACKS]
    # Slices, since `take` would first join all the text of a chunk.
    return pd.concat(raw.iloc[row : row + 1] for row in chosen).astype(object).infer_objects()
