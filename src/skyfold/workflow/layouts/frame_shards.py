"""Checking and hashing images, and dealing them into shards that stay put."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
import xxhash

from skyfold.cyclone.frames import check_frame
from skyfold.errors import InputError
from skyfold.tables import Table
from skyfold.workflow.files import digest
from skyfold.workflow.layouts.staging import Staging

SHARD_FRAMES = 1000


def shard_frames(
    split: str, table: Table, ids: pd.Series, paths: list[str], staging: Staging
) -> tuple[dict[str, tuple[str, int]], str]:
    """Each shard's hash and size, and one hash of them all.

    A frame keeps the shard that it had, and new frames get new shards, so that adding frames
    decodes only those. A frame is read only if it was touched since the last intake.
    """
    frames = pd.DataFrame({"id": ids, "path": paths, "stamp": list(map(staging.watch, paths))})
    record = staging.folder / "inputs" / f"{split}-frames.parquet"
    before = pd.read_parquet(record) if record.exists() else frames[:0].assign(hash="", shard=0)
    known = dict(
        zip((before["path"] + before["stamp"]).tolist(), before["hash"].tolist(), strict=True)
    )
    frames["hash"] = [
        known.get(path + stamp) or _check_and_hash(path, table, position)
        for position, (path, stamp) in enumerate(zip(paths, frames["stamp"].tolist(), strict=True))
    ]
    shard = before.set_index("id")["shard"].reindex(ids, fill_value=-1).to_numpy(int, copy=True)
    if new := np.count_nonzero(shard < 0):
        count = math.ceil(new / (staging.shard_rows or SHARD_FRAMES))
        shard[shard < 0] = shard.max() + 1 + np.arange(new) * count // new
    frames["shard"] = shard
    staging.write(f"{split}-frames", frames)

    frames = frames.sort_values("id")
    shards = {}
    for number, part in frames.groupby("shard"):
        name = f"{split}-{number:03}"
        staging.write(name, part[["id", "path"]].reset_index(drop=True))
        shards[name] = (_content(part), len(part))
    return shards, _content(frames)


def _content(frames: pd.DataFrame) -> str:
    return digest(frames["id"].tolist(), frames["hash"].tolist())


def _check_and_hash(path: str, table: Table, position: int) -> str:
    try:
        data = Path(path).read_bytes()
        check_frame(data)
    except (InputError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise table.error(position, f"{path}: {cause}") from error
    return xxhash.xxh3_128_hexdigest(data)
