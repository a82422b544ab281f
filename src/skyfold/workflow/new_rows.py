"""The own features of the images, tracks or rows that a saved model is asked about."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import pandas as pd

from skyfold.errors import InputError
from skyfold.tables import iter_table
from skyfold.workflow.feature_sets import FEATURE_SETS, MAPS
from skyfold.workflow.feature_tables import split_sets
from skyfold.workflow.model_folder import About

Input: TypeAlias = str | PathLike[str] | pd.DataFrame
Part = tuple[pd.DataFrame, dict[str, pd.DataFrame]]
"""Some rows, and their own features by set."""
Sets = dict[str, dict[str, Any]]

_FRAMES_AT_ONCE, _ROWS_AT_ONCE = 20, 25_000
_FRAMES_WORTH_PROCESSES = {"nasa": 500, "ioai": 150}


def measure_inputs(inputs: Sequence[Input], about: About, progress: bool) -> Part:
    if (
        about.description.has_images
        and inputs
        and all(isinstance(each, pd.DataFrame) for each in inputs)
    ):
        raise InputError("give the images' folder too, as in predict(table, 'images')")
    with _as_files(inputs) as paths:
        if about.description.has_images:
            rows, own = _concatenated(*_frames(paths, about), progress)
        else:
            rows, own = _concatenated(_tables(paths, about), None, progress)
    for repeated in rows["id"][rows["id"].duplicated()][:1]:
        raise InputError(f"the id '{repeated}' is in the input twice")
    return rows, own


def _sets(source: str, about: About) -> Sets:
    """The sets that are made from this source, each with its options."""
    return {
        name: about.description.options(each.options) | about.options.get(name, {})
        for name in about.sets
        if (each := FEATURE_SETS[name]).source == source
    }


def _frames(paths: list[Path], about: About) -> tuple[Iterable[Part], int]:
    from skyfold.workflow.layouts.new_frames import list_frames
    from skyfold.workflow.stages.decode_frames import map_reader

    frames = list_frames(paths, about.description.layout)
    readers = [
        (map_reader(kind, **about.description.camera(kind)), sets)
        for kind in MAPS
        if (sets := _sets(kind, about))
    ]
    measure = partial(_measure_frames, readers)
    # A worker outlives the call, and stays in the folder where it started.
    frames["path"] = [str(Path(path).absolute()) for path in frames["path"]]
    batches = (frames[at : at + _FRAMES_AT_ONCE] for at in range(0, len(frames), _FRAMES_AT_ONCE))
    few = len(frames) < _FRAMES_WORTH_PROCESSES[about.description.layout]
    # Each process would hold a network of its own, perhaps on one GPU.
    if few or any(FEATURE_SETS[s].network for s in about.sets):
        return map(measure, batches), len(frames)
    from joblib import Parallel, delayed

    return Parallel(-1, return_as="generator")(map(delayed(measure), batches)), len(frames)


def _measure_frames(readers: list[tuple[Callable[[Path], Any], Sets]], rows: pd.DataFrame) -> Part:
    from skyfold.workflow.stages.measure_frames import frame_features

    own: dict[str, pd.DataFrame] = {}
    for read, sets in readers:
        own |= frame_features(((path, read(Path(path))) for path in rows["path"]), sets)[1]
    return rows, own


def _tables(paths: list[Path], about: About) -> Iterator[Part]:
    if about.description.layout == "table":
        from skyfold.workflow.layouts.table import typed_rows

        needs_time = bool(about.context or about.consensus or about.head["usual_mix"])
        for path in paths:
            for table in iter_table(path, [about.description.id], _ROWS_AT_ONCE):
                rows, features = typed_rows(table, about.description, needs_time)
                yield rows, split_sets(features)
        return

    from skyfold.workflow.layouts.tracks import REQUIRED, raw_tracks
    from skyfold.workflow.stages.decode_tracks import decoded
    from skyfold.workflow.stages.measure_tracks import track_features

    for path in paths:
        for table in iter_table(path, REQUIRED, _ROWS_AT_ONCE):
            tracks = decoded(raw_tracks(table), path)
            yield tracks.rows(), track_features(tracks, _sets("points", about))


@contextmanager
def _as_files(inputs: Sequence[Input]) -> Iterator[list[Path]]:
    """A DataFrame goes through a file too, so that one reader checks all tables."""
    if not inputs:
        raise InputError("nothing to predict: give images or a table")
    with TemporaryDirectory() as folder:
        paths = []
        for number, each in enumerate(inputs):
            if isinstance(each, pd.DataFrame):
                paths.append(Path(folder, f"DataFrame {number + 1}.parquet"))
                each.to_parquet(paths[-1], compression=None)
            elif not isinstance(each, str | PathLike):
                raise InputError(f"give paths or DataFrames, not a {type(each).__name__}")
            elif Path(each).exists():
                paths.append(Path(each))
            else:
                raise InputError(f"{each}: no such file or folder")
        try:
            yield paths
        except InputError as error:
            raise InputError(
                re.sub(rf"{re.escape(folder)}.(DataFrame \d+)\.parquet", r"\1", str(error))
            ) from None


def _concatenated(parts: Iterable[Part], total: int | None, progress: bool) -> Part:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    done = []
    with Progress(
        *columns, console=Console(stderr=True), disable=not progress, transient=True
    ) as bar:
        task = bar.add_task("Measuring", total=total)
        for part in parts:
            done.append(part)
            bar.advance(task, len(part[0]))
    rows = pd.concat([rows for rows, _ in done], ignore_index=True)
    return rows, {name: pd.concat([own[name] for _, own in done]) for name in done[0][1]}
