"""Layouts in which tables list the image files of storms."""

from abc import abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from skyfold.config.description import Description
from skyfold.cyclone.coldness import reference_palette
from skyfold.demo.storms import write_probe
from skyfold.errors import InputError
from skyfold.layouts.base import Part, Request
from skyfold.layouts.frame_shards import shard_frames
from skyfold.layouts.image_files import IMAGE_ENDINGS, index_images, locate_images
from skyfold.layouts.new_frames import measure_frames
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

    @abstractmethod
    def rows(self, table: Table) -> pd.DataFrame:
        """The `id`, `storm` and `time` of each listed frame."""

    @abstractmethod
    def identify(self, files: list[Path]) -> pd.DataFrame:
        """The same of images without a table; the storm and time may be missing."""

    def read(self, task: dict[str, Any], staging: Staging) -> Dataset:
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
                shards, content = shard_frames(split, table, rows, paths, staging)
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
        if tables := [path for path in paths if path not in folders and path not in files]:
            listed = [self._listed(table, folders, files) for table in tables]
            frames = pd.concat(listed, ignore_index=True).assign(untimed=False)
        else:
            frames = self._unlisted(folders, files)
        return measure_frames(frames, request)

    def _listed(self, path: Path, folders: list[Path], files: list[Path]) -> pd.DataFrame:
        table = read_table(path, self.required)
        rows, places = self.rows(table), folders or [path.parent]
        images: dict[str, list[str]] = {}
        for place in places:
            for name, found in index_images(place).items():
                images.setdefault(name, []).extend(found)
        images |= {file.stem.lower(): [str(file)] for file in files}
        if not images:
            raise InputError(f"{path}: give the images' folder too, as in predict(table, 'images')")
        return rows.assign(path=locate_images(table, rows["id"], images, places[0]))

    def _unlisted(self, folders: list[Path], files: list[Path]) -> pd.DataFrame:
        for folder in folders:
            if not (found := sorted(p for paths in index_images(folder).values() for p in paths)):
                raise InputError(f"{folder}: holds no JPEG, PNG or GIF image")
            files = [*files, *map(Path, found)]
        frames = self.identify(files)
        untimed = frames["time"].isna()
        return frames.assign(
            path=list(map(str, files)),
            storm=frames["storm"].astype("str").mask(untimed, "alone " + frames["id"]),
            time=frames["time"].fillna(0),
            untimed=untimed,
        )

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
        winds = table.numbers(self.target, blank_ok=not training)
        ids, labelled = listing.text(id_column), unique_ids(table, id_column)
        if training:
            impossible = (winds < 0) | (winds > STRONGEST_WIND)
            table.refuse(impossible, lambda at: f"{winds[at]:g} is not a wind speed in knots")
            unlabelled, unlisted = ~ids.isin(labelled), ~labelled.isin(ids)
            listing.refuse(unlabelled, lambda at: f"'{ids[at]}' has no label in {table.path}")
            table.refuse(unlisted, lambda at: f"'{labelled[at]}' is not in {listing.path}")
        return pd.DataFrame({"label": np.asarray(pd.Series(winds, labelled).reindex(ids))})
