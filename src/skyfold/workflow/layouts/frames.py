"""The `ioai` and `nasa` layouts: tables that list images of storms."""

import os
from collections import defaultdict
from pathlib import Path, PureWindowsPath

import numpy as np
import pandas as pd

from skyfold.cyclone.coldness import reference_palette
from skyfold.errors import InputError
from skyfold.tables import Table
from skyfold.workflow.description import Description
from skyfold.workflow.layouts.frame_shards import shard_frames
from skyfold.workflow.layouts.staging import Dataset, Rows, Staging, unique_ids

IMAGE_ENDINGS = (".jpg", ".jpeg", ".png", ".gif")
REQUIRED = {"ioai": ["Filename"], "nasa": ["image_id", "storm_id", "relative_time"]}
_TARGETS = {"ioai": "WindSpeed", "nasa": "wind_speed"}
_TABLES = {
    "ioai": {"train": ("train", "train"), "test": ("test", "test")},
    "nasa": {
        "train": ("training_set_features", "training_set_labels"),
        "test": ("test_set_features", "test_set_labels"),
    },
}
_IOAI_NAME = r"(?P<storm>[^_/\\]+)_(?:[^/\\]*_)?(?P<time>\d{12})(?:\.\w+)?$"
STRONGEST_WIND = 300
_LEAST_STEP = 25
"""Seconds. No satellite scans faster, so smaller steps are hours or frame numbers."""


def read(layout: str, data: Path, staging: Staging) -> Dataset:
    description = Description(layout, REQUIRED[layout][0], _TARGETS[layout])
    staging.require(data, _TABLES[layout]["train"][0])
    images = index_images(data, staging)
    splits = {}
    for split, (listing, labelling) in _TABLES[layout].items():
        if path := staging.find(data, listing):
            table = staging.read(path, REQUIRED[layout])
            rows = frame_rows(table, layout)
            paths = locate_images(table, rows["id"], images, data)
            shards, content = shard_frames(split, table, rows["id"], paths, staging)
            winds = _winds(split, table, description, data / labelling, staging)
            splits[split] = Rows(path, rows, shards, winds, content)
            if layout == "ioai" and split == "train":
                description.palette = [list(colour) for colour in reference_palette(Path(paths[0]))]
    facts = ["coldness", "kelvin", "storm_times" if layout == "nasa" else "single_frames"]
    if splits["train"].rows["storm"].nunique() == 1:
        facts.append("one_storm")
    return Dataset(description, splits, facts)


def frame_rows(table: Table, layout: str) -> pd.DataFrame:
    ids = unique_ids(table, REQUIRED[layout][0])
    if layout == "nasa":
        storms, times = table.text("storm_id"), table.numbers("relative_time", blank_ok=False)
        rows = pd.DataFrame({"id": ids, "storm": storms.str.lower(), "time": times})
        if (step := typical_step(rows)) < _LEAST_STEP:
            cause = (
                f"a storm's frames are typically {step:g} apart; relative_time must be in seconds"
            )
            raise InputError(f"{table.path}: {cause}")
        return rows
    rows = pd.DataFrame({"id": ids, **storm_and_time(ids)})
    for position in np.flatnonzero(rows["time"].isna())[:1]:
        example = "2024al02_4kmirimg_202407021900.jpg"
        cause = f"'{ids[position]}' does not give a storm and a time, as {example} does"
        raise table.error(position, cause)
    return rows


def typical_step(rows: pd.DataFrame) -> float:
    """The time between a storm's frames; NaN if no storm has two."""
    return float(rows.sort_values("time").groupby("storm")["time"].diff().median())


def storm_and_time(names: pd.Series) -> pd.DataFrame:
    """What the names of colour-enhanced frames say; missing where they do not."""
    parts = names.str.lower().str.extract(_IOAI_NAME)
    when = pd.to_datetime(parts["time"], format="%Y%m%d%H%M", errors="coerce")
    return parts.assign(time=(when - pd.Timestamp(0)).dt.total_seconds())


def index_images(folder: Path, staging: Staging | None = None) -> dict[str, list[str]]:
    """The images in and below a folder, by name without ending or letter case."""
    images = defaultdict(list)
    for parent, children, names in os.walk(folder, followlinks=True):
        children[:] = sorted(child for child in children if not child.startswith("."))
        found = [n for n in sorted(names) if n.lower().endswith(IMAGE_ENDINGS) and n[0] != "."]
        for name in found:
            images[_stem(name)].append(f"{parent}{os.sep}{name}")
        if found and staging:
            staging.watch(parent)
    return images


def locate_images(
    table: Table, ids: pd.Series, images: dict[str, list[str]], folder: Path
) -> list[str]:
    paths = []
    for position, name in enumerate(ids.tolist()):
        if "\\" in name:
            name = PureWindowsPath(name).as_posix()
        found = images.get(_stem(name.rpartition("/")[2]), [])
        if len(found) > 1:
            found = [path for path in found if path.endswith(os.sep + name)] or found
        if not found:
            raise table.error(position, f"no image '{name}' in or below {folder}")
        if any(Path(other).read_bytes() != Path(found[0]).read_bytes() for other in found[1:]):
            raise table.error(position, f"'{name}' could be {' or '.join(found)}, which differ")
        paths.append(found[0])
    return paths


def _stem(name: str) -> str:
    name = name.lower()
    return name.rpartition(".")[0] if name.endswith(IMAGE_ENDINGS) else name


def _winds(
    split: str, listing: Table, description: Description, labelling: Path, staging: Staging
) -> pd.DataFrame | None:
    training, table = split == "train", listing
    if description.layout == "nasa":
        look_for = staging.require if training else staging.find
        if not (path := look_for(labelling.parent, labelling.name)):
            return None
        table = staging.read(path, [description.id, description.target])
    if not training and not table.has(description.target):
        return None
    winds = table.numbers(description.target, blank_ok=not training)
    for position in np.flatnonzero((winds < 0) | (winds > STRONGEST_WIND))[: int(training)]:
        raise table.error(position, f"{winds[position]:g} is not a wind speed in knots")
    ids, labelled = listing.text(description.id), unique_ids(table, description.id)
    if training:
        for position in np.flatnonzero(~ids.isin(labelled))[:1]:
            raise listing.error(position, f"'{ids[position]}' has no label in {table.path}")
        for position in np.flatnonzero(~labelled.isin(ids))[:1]:
            raise table.error(position, f"'{labelled[position]}' is not in {listing.path}")
    return pd.DataFrame({"label": pd.Series(winds, labelled).reindex(ids).to_numpy()})
