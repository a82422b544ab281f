"""Checking and hashing images, and dealing them into shards that stay put."""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np
import pandas as pd

from skyfold.cyclone.map_files import files_of
from skyfold.files import atomic, digest, is_damaged, stamp, write_json
from skyfold.layouts.staging import Staging

SHARD_FRAMES = 1000
_SHAPE_THE_MAP = ["id", "lat", "lon"]


def shard_frames(
    split: str, frames: pd.DataFrame, hash_of: Callable[[str], str], staging: Staging
) -> tuple[dict[str, tuple[str, int]], str]:
    """Each shard's hash and size, and one hash of them all.

    A frame keeps the shard that it had, and new frames get new shards, so that adding frames
    decodes only those. A frame is read only if it was touched since the last check.
    """
    frames, hash_of = frames.filter([*_SHAPE_THE_MAP, "path", "image"]), cache(hash_of)
    files = list(map(files_of, frames.to_dict("records")))
    frames["stamp"] = [" ".join(map(stamp, each)) for each in files]
    record = (staging.memory or staging.folder) / f"{split}-frames.parquet"
    remembered = record.exists() and not is_damaged(record)
    before = pd.read_parquet(record) if remembered else frames[:0].assign(hash="", shard=0)
    known = dict(
        zip((before["path"] + before["stamp"]).tolist(), before["hash"].tolist(), strict=True)
    )
    frames["hash"] = [
        known.get(each[0] + mark) or " ".join(map(hash_of, each))
        for each, mark in zip(files, frames["stamp"].tolist(), strict=True)
    ]
    shard = before.set_index("id")["shard"].reindex(frames["id"], fill_value=-1)
    shard = shard.to_numpy(int, copy=True)
    if new := np.count_nonzero(shard < 0):
        count = math.ceil(new / (staging.shard_rows or SHARD_FRAMES))
        shard[shard < 0] = shard.max() + 1 + np.arange(new) * count // new
    frames["shard"] = shard
    with atomic(record) as draft:
        frames.to_parquet(draft)

    frames = frames.sort_values("id")
    shards = {}
    for number, part in frames.groupby("shard"):
        name, listing = (
            f"{split}-{number:03}",
            part.drop(columns=["stamp", "shard"]).to_dict("records"),
        )
        staging.store(f"{name}.json", partial(write_json, value=listing, indent=None))
        shards[name] = (_content(part), len(part))
    return shards, _content(frames)


def _content(frames: pd.DataFrame) -> str:
    return digest(frames.filter([*_SHAPE_THE_MAP, "hash"]).to_dict("list"))
