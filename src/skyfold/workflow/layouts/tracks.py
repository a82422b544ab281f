"""The `aicup` layout: a table with an EWKB track in each row."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.settings import unknown
from skyfold.tables import Table, iter_table
from skyfold.workflow.description import Description
from skyfold.workflow.layouts.labels import respell
from skyfold.workflow.layouts.staging import Dataset, Rows, Staging, refuse_duplicates

SHARD_TRACKS = 25_000
STRAY_SHARE = 0.002
CLASSES = [
    *("Clutter", "Cormorants", "Pigeons", "Ducks", "Geese"),
    *("Gulls", "Birds of Prey", "Waders", "Songbirds"),
]
_ID, _TARGET, _GROUP = "track_id", "bird_group", "primary_observation_id"
_START, _END = "timestamp_start_radar_utc", "timestamp_end_radar_utc"
_NUMBERS = ["airspeed", "min_z", "max_z"]
REQUIRED = [_ID, _START, _END, "trajectory", "trajectory_time", "radar_bird_size", *_NUMBERS]


def read(data: Path, staging: Staging) -> Dataset:
    splits = {"train": _read_split("train", staging.require(data, "train"), staging)}
    if test := staging.find(data, "test"):
        splits["test"] = _read_split("test", test, staging)
    labels = splits["train"].labels
    assert labels is not None
    seen = set(labels["label"].unique())
    # The contest wants all nine columns, even if one of its classes was never seen.
    classes = CLASSES if seen <= set(CLASSES) else sorted(seen)
    return Dataset(
        Description("aicup", _ID, _TARGET, classes), splits, ["points", "time", "position"]
    )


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
    for position in np.flatnonzero(raw["end"] < raw["start"])[:1]:
        raise table.error(position, "the track ends before it starts")
    return raw


def _read_split(split: str, path: Path, staging: Staging) -> Rows:
    training = split == "train"

    def stage(name: str, table: Table) -> tuple[str, pd.DataFrame]:
        raw = raw_tracks(table)
        part = raw[["id", "line"]].assign(time=raw["start"])
        if table.has(_TARGET):
            part["label"] = table.text(_TARGET, blank_ok=not training)
        if training and table.has(_GROUP):
            part["group"] = table.text(_GROUP)
        return staging.write_tracks(name, raw), part

    staging.watch(path)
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
        foreign = ~labels["label"].isin(CLASSES)
        # A site may have classes of its own, but a few strays among the usual nine are slips.
        if training and 0 < foreign.sum() <= max(2, STRAY_SHARE * len(rows)):
            stray = rows[foreign].iloc[0]
            cause = unknown("class", stray["label"], CLASSES)
            raise InputError(f"{path}, line {stray['line']}: {cause}")
    return Rows(path, rows[["id", "time"]], shards, labels)
