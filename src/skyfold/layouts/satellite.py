"""The `satellite` layout: an archive of satellite files, labelled from a best track."""

import filecmp
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skyfold.config.description import Description
from skyfold.cyclone.tracks import StormTrack, read_storm_tracks
from skyfold.demo.storms import write_probe
from skyfold.errors import InputError
from skyfold.files import file_digest
from skyfold.layouts.frame_shards import shard_frames
from skyfold.layouts.nasa import Nasa
from skyfold.layouts.sightings import satellite_files, sightings
from skyfold.layouts.staging import Dataset, SplitData, Staging
from skyfold.layouts.storms import GRID

_MOST_NOTES = 5


class Satellite(Nasa):
    """Its models read new frames and their tables as those of `nasa` do."""

    always_located = True

    def read(self, task: dict[str, Any], staging: Staging) -> Dataset:
        """Find the storms in the files, label them, and deal them into shards."""
        description = Description(
            task["layout"], "image_id", self.target, series="storm", grid=GRID
        )
        dataset = Dataset(description, {}, ["kelvin", self.timing], recipes="storms")
        track = Path(task["track"])
        for path in (
            filter(Path.is_file, sorted(track.rglob("[!.]*"))) if track.is_dir() else [track]
        ):
            staging.use(path)
        tracks, test = read_storm_tracks(track), _files(task["test"]) if task["test"] else []
        train = _without_copies(_files(task["data"]), test)
        for split, files in {"train": train, "test": test}.items():
            if files or split == "train":
                folder = Path(task["data" if split == "train" else split])
                frames = _labelled(sightings(files, tracks), tracks)
                frames = _usable(frames, split == "train", folder, track, dataset.notes)
                shards, content = shard_frames(split, frames, _hash, staging)
                rows = frames[["id", "storm", "time", "age", "lat", "lon"]]
                dataset.splits[split] = SplitData(folder, rows, shards, frames[["label"]], content)
        dataset.traits += ["one_storm"] * (dataset.splits["train"].rows["storm"].nunique() == 1)
        write_probe(staging.probe("frames.csv"), colour=False)
        return dataset


def _files(folder: str) -> list[Path]:
    if not (files := satellite_files([Path(folder)])):
        raise InputError(f"{folder}: holds no satellite file, such as netCDF or HDF5")
    return files


def _without_copies(files: list[Path], test: list[Path]) -> list[Path]:
    """The test folder may lie within the archive, or hold copies of its files."""
    by_name = defaultdict(list)
    for path in test:
        by_name[path.name].append(path)

    def is_copy(path: Path) -> bool:
        namesakes = by_name[path.name]
        return any(path.samefile(each) or filecmp.cmp(path, each, False) for each in namesakes)

    return [path for path in files if not is_copy(path)]


def _hash(path: str) -> str:
    return file_digest(Path(path))


def _labelled(frames: pd.DataFrame, tracks: Sequence[StormTrack]) -> pd.DataFrame:
    frames["label"] = np.nan
    for _, part in frames.groupby("track"):
        track = tracks[int(part["track"].iloc[0])]
        frames.loc[part.index, "label"] = track.interpolated(part["time"].to_numpy())
    return frames


def _usable(
    frames: pd.DataFrame, training: bool, folder: Path, track: Path, notes: list[str]
) -> pd.DataFrame:
    if training:
        untracked = frames["track"].isna() & (frames["problem"] == "")
        frames.loc[untracked, "problem"] = f"their storm is not in {track.name}"
    counts = frames["problem"][frames["problem"] != ""].value_counts()
    causes = ", ".join(f"{cause} ({count})" for cause, count in counts.items())
    left_out = [f"{folder}: {counts.sum()} of {len(frames)} images are left out: {causes}."]
    frames = frames[frames["problem"] == ""].reset_index(drop=True)
    if frames.empty:
        raise InputError(left_out[0] if causes else f"{folder}: holds only the test files")
    notes += [*left_out * bool(causes), *filter(None, frames["note"].unique()[:_MOST_NOTES])]
    return frames
