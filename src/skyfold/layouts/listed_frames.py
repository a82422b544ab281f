"""Layouts in which tables list the image files of storms."""

from abc import abstractmethod
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import xxhash

from skyfold.config.description import Description
from skyfold.cyclone.coldness import reference_palette
from skyfold.cyclone.frames import check_frame
from skyfold.cyclone.satellite import is_satellite_file
from skyfold.cyclone.tracks import is_track, read_storm_tracks
from skyfold.demo.storms import write_probe
from skyfold.errors import InputError
from skyfold.layouts.base import Part, Request
from skyfold.layouts.frame_shards import shard_frames
from skyfold.layouts.image_files import (
    IMAGE_ENDINGS,
    index_images,
    locate_images,
    storms_and_times,
)
from skyfold.layouts.new_frames import measure_frames
from skyfold.layouts.sightings import on_tracks, satellite_files, sightings
from skyfold.layouts.staging import (
    Dataset,
    SplitData,
    Staging,
    find_table,
    require_table,
    unique_ids,
)
from skyfold.layouts.storms import GRID, StormLayout
from skyfold.tables import Table, read_table

STRONGEST_WIND = 300
ALONE = "alone "


class ListedFrames(StormLayout):
    """A subclass names its tables, and says which storm and time each frame has."""

    required: ClassVar[tuple[str, ...]]
    """The columns of a listing, the id first."""
    target: ClassVar[str]
    tables: ClassVar[dict[str, tuple[str, str]]]
    """For each split, the table that lists its frames and the one that labels them."""
    colour: ClassVar[bool]
    timing: ClassVar[str]
    """The trait that says whether features may use the times."""
    always_located: ClassVar[bool] = False
    """Whether predictions say where and when each frame is, even without a track."""

    @abstractmethod
    def rows(self, table: Table) -> pd.DataFrame:
        """The `id`, `storm` and `time` of each listed frame."""

    @abstractmethod
    def identify(self, files: list[Path]) -> pd.DataFrame:
        """The same of images without a table; the storm and time may be missing."""

    def read(self, task: dict[str, Any], staging: Staging) -> Dataset:
        """Check the tables and the images, and deal the frames into shards."""
        data = Path(task["data"])
        description = Description(
            task["layout"],
            self.required[0],
            self.target,
            series="storm",
            colour=self.colour,
            grid=GRID,
        )
        require_table(data, self.tables["train"][0])
        images, splits = index_images(data), {}
        for split, (listing, _) in self.tables.items():
            if path := find_table(data, listing):
                table = staging.read(path, self.required)
                rows = self.rows(table)
                paths = locate_images(table, rows["id"], images, data)
                check = partial(_check_and_hash, table, paths)
                shards, content = shard_frames(split, rows.assign(path=paths), check, staging)
                winds = self._winds(split, table, staging)
                splits[split] = SplitData(path, rows, shards, winds, content)
                if self.colour and split == "train":
                    description.palette = list(map(list, reference_palette(Path(paths[0]))))
        traits = ["coldness", "kelvin", self.timing]
        if splits["train"].rows["storm"].nunique() == 1:
            traits.append("one_storm")
        write_probe(staging.probe("frames.csv"), self.colour)
        return Dataset(description, splits, traits, recipes="storms")

    def measure(self, paths: list[Path], request: Request) -> Iterable[Part]:
        """With a table among the inputs its rows are the frames, and folders hold their images."""
        folders = [path for path in paths if path.is_dir()]
        files = [path for path in paths if path.suffix.lower() in IMAGE_ENDINGS and path.is_file()]
        taken = {*folders, *files}
        others = [path for path in paths if path not in taken]
        scans = satellite_files([*others, *folders])
        if tables := [path for path in others if not is_satellite_file(path.name)]:
            parts = [self._listed(table, folders, files) for table in tables]
        else:
            parts = self._unlisted(folders, files, may_be_empty=bool(scans))
        tracks = read_storm_tracks(request.track) if request.track else None
        parts = [part.assign(name=part["id"], problem="", image="", note="") for part in parts]
        if tracks:
            parts = [on_tracks(part, tracks) for part in parts]
        if scans:
            _check_grid(request, scans[0])
            parts.append(
                sightings([*map(Path.absolute, scans)], tracks).assign(untimed=False, dated=True)
            )
        frames = pd.concat(parts, ignore_index=True)
        if request.track and not frames["dated"].any():
            raise InputError(f"{request.track}: cannot be used, as these frames have no dates")
        located = self.always_located or bool(scans or tracks)
        return measure_frames(frames if located else frames.drop(columns="name"), request)

    def _listed(self, path: Path, folders: list[Path], files: list[Path]) -> pd.DataFrame:
        try:
            table = read_table(path, self.required)
        except InputError:
            if is_track(path):
                raise InputError(f"{path}: is a track, so give it with --track") from None
            raise
        rows, places = self.rows(table), folders or [path.parent]
        images: dict[str, list[str]] = {}
        for place in places:
            for name, found in index_images(place).items():
                images.setdefault(name, []).extend(found)
        images |= {file.stem.lower(): [str(file)] for file in files}
        if not images:
            raise InputError(f"{path}: give the images' folder too, as in predict(table, 'images')")
        paths = locate_images(table, rows["id"], images, places[0])
        return rows.assign(path=paths, untimed=False, dated=self.colour)

    def _unlisted(
        self, folders: list[Path], files: list[Path], may_be_empty: bool
    ) -> list[pd.DataFrame]:
        for folder in folders:
            found = sorted(path for paths in index_images(folder).values() for path in paths)
            if not found and not may_be_empty:
                raise InputError(f"{folder}: holds no JPEG, PNG or GIF image, or satellite file")
            files = [*files, *map(Path, found)]
        if not files:
            return []
        frames, named = self.identify(files), storms_and_times([path.name for path in files])
        dated = named["time"].notna() & (self.colour | frames["time"].isna())
        storms = frames["storm"].astype("str").mask(dated, named["storm"])
        times = frames["time"].mask(dated, named["time"])
        untimed = times.isna()
        frames["storm"] = storms.mask(untimed, ALONE + frames["id"])
        paths = list(map(str, files))
        return [frames.assign(path=paths, time=times.fillna(0), untimed=untimed, dated=dated)]

    def _winds(self, split: str, listing: Table, staging: Staging) -> pd.DataFrame | None:
        training, table, id_column = split == "train", listing, self.required[0]
        listed_in, labelled_in = self.tables[split]
        if labelled_in != listed_in:
            look_for = require_table if training else find_table
            if not (path := look_for(listing.path.parent, labelled_in)):
                return None
            table = staging.read(path, [id_column, self.target])
        if not training and not table.has(self.target):
            return None
        winds = table.numbers(self.target)
        ids, labelled = listing.text(id_column), unique_ids(table, id_column)
        if training:
            impossible = (winds < 0) | (winds > STRONGEST_WIND)
            table.refuse(impossible, lambda at: f"{winds[at]:g} is not a wind speed in knots")
            unlabelled, unlisted = ~ids.isin(labelled), ~labelled.isin(ids)
            listing.refuse(unlabelled, lambda at: f"'{ids[at]}' has no label in {table.path}")
            table.refuse(unlisted, lambda at: f"'{labelled[at]}' is not in {listing.path}")
        return pd.DataFrame({"label": np.asarray(pd.Series(winds, labelled).reindex(ids))})


def _check_and_hash(table: Table, paths: list[str], path: str) -> str:
    try:
        data = Path(path).read_bytes()
        check_frame(data)
    except (InputError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise table.error(paths.index(path), f"{path}: {cause}") from error
    return xxhash.xxh3_128_hexdigest(data)


def _check_grid(request: Request, file: Path) -> None:
    grid = request.description.grid
    if request.sets("coldness") or not (grid and grid["side"]):
        cause = "this model measures the pixels of its own kind of frame, not temperatures"
        raise InputError(f"{file}: {cause}; train one with the recipe `default`, or use `cyclone`")
