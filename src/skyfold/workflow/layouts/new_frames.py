"""Which frames a prediction is asked for, and their storms and times where those are known."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import pandas as pd

from skyfold.errors import InputError
from skyfold.settings import some
from skyfold.tables import read_table
from skyfold.workflow.inventory import stamp
from skyfold.workflow.layouts.frames import (
    IMAGE_ENDINGS,
    REQUIRED,
    frame_rows,
    index_images,
    locate_images,
    storm_and_time,
    typical_step,
)
from skyfold.workflow.layouts.staging import tables_named

_UNUSUAL_FACTOR = 20


def list_frames(inputs: list[Path], layout: str) -> pd.DataFrame:
    """`id`, `path`, `storm`, `time` and `untimed` of each frame.

    With a table among the inputs its rows are the frames, and folders say where their images are.
    """
    folders = [path for path in inputs if path.is_dir()]
    files = [path for path in inputs if path.suffix.lower() in IMAGE_ENDINGS and path.is_file()]
    tables = [path for path in inputs if path not in folders and path not in files]
    if tables:
        listed = [_listed(table, layout, folders, files) for table in tables]
        return pd.concat(listed, ignore_index=True).assign(untimed=False)

    for folder in folders:
        if not (found := sorted(p for paths in index_images(folder).values() for p in paths)):
            raise InputError(f"{folder}: holds no JPEG, PNG or GIF image")
        files += map(Path, found)
    ids = pd.Series([path.name if layout == "ioai" else path.stem for path in files], dtype="str")
    when = storm_and_time(ids) if layout == "ioai" else _from_tables_nearby(ids, files)
    untimed = when["time"].isna()
    return pd.DataFrame(
        {
            "id": ids,
            "path": list(map(str, files)),
            "storm": when["storm"].astype("str").mask(untimed, "alone " + ids),
            "time": when["time"].fillna(0),
            "untimed": untimed,
        }
    )


def history_notes(frames: pd.DataFrame, training: pd.DataFrame) -> Iterator[str]:
    """Where the frames' history may not be what was meant."""
    if untimed := frames["untimed"].sum():
        yield (
            f"{untimed} frame(s) are in no table with a storm and a time, so each was "
            "estimated alone, which is less accurate."
        )
    if shared := sorted(set(frames["storm"].unique()) & set(training["storm"].unique())):
        yield f"Frames continue the training storm(s) {some(shared)}. A new storm needs a new id."
    if len(frames) > 1:
        step, usual = typical_step(frames), typical_step(training)
        if step > _UNUSUAL_FACTOR * usual or usual > _UNUSUAL_FACTOR * step:
            yield (
                f"Frames are typically {step:,.0f} s apart, against {usual:,.0f} s in training. "
                "Is relative_time in seconds?"
            )


def _listed(path: Path, layout: str, folders: list[Path], files: list[Path]) -> pd.DataFrame:
    table = read_table(path, REQUIRED[layout])
    rows, places = frame_rows(table, layout), folders or [path.parent]
    images: dict[str, list[str]] = {}
    for place in places:
        for name, paths in index_images(place).items():
            images.setdefault(name, []).extend(paths)
    images |= {file.stem.lower(): [str(file)] for file in files}
    return rows.assign(path=locate_images(table, rows["id"], images, places[0]))


def _from_tables_nearby(ids: pd.Series, files: list[Path]) -> pd.DataFrame:
    """Storms and times from the layout's own tables, beside the images or one folder up."""
    parents = {file.absolute().parent for file in files}
    tables = [
        path
        for folder in sorted(parents | {parent.parent for parent in parents})
        for path in _tables_in(folder, stamp(folder))
    ]
    found = pd.DataFrame({"storm": None, "time": float("nan")}, ids.index)
    for path in tables:
        found = found.fillna(_rows_by_id(path, stamp(path)).reindex(ids).set_axis(ids.index))
    return found


# A loaded model is often given one frame at a time. The stamps tell when to look again.
@lru_cache
def _tables_in(folder: Path, _stamp: str) -> list[Path]:
    stems = ("test_set_features", "training_set_features")
    return [path for stem in stems for path in tables_named(folder, stem)]


@lru_cache(4)
def _rows_by_id(path: Path, _stamp: str) -> pd.DataFrame:
    return frame_rows(read_table(path, REQUIRED["nasa"]), "nasa").set_index("id")
