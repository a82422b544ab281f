"""Which frames a prediction is asked for, and their storms and times where those are known."""

from pathlib import Path

import pandas as pd

from skyfold.errors import InputError
from skyfold.tables import read_table
from skyfold.workflow.layouts.frames import (
    IMAGE_ENDINGS,
    REQUIRED,
    frame_rows,
    index_images,
    locate_images,
    storm_and_time,
)
from skyfold.workflow.layouts.staging import tables_named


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


def _listed(path: Path, layout: str, folders: list[Path], files: list[Path]) -> pd.DataFrame:
    table = read_table(path, REQUIRED[layout])
    rows, places = frame_rows(table, layout), folders or [path.parent]
    images = {name: paths for place in places for name, paths in index_images(place).items()}
    images |= {file.stem.lower(): [str(file)] for file in files}
    return rows.assign(path=locate_images(table, rows["id"], images, places[0]))


def _from_tables_nearby(ids: pd.Series, files: list[Path]) -> pd.DataFrame:
    """Storms and times from the layout's own tables, beside the images or one folder up."""
    parents = {file.absolute().parent for file in files}
    known = [
        frame_rows(read_table(path, REQUIRED["nasa"]), "nasa")
        for folder in sorted(parents | {parent.parent for parent in parents})
        for stem in ("test_set_features", "training_set_features")
        for path in tables_named(folder, stem)
    ]
    if not known:
        return pd.DataFrame({"storm": None, "time": float("nan")}, ids.index)
    return pd.concat(known).drop_duplicates("id").set_index("id").reindex(ids).reset_index()
