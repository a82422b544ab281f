"""Measuring the frames that a saved model is asked about, on all cores if they are many."""

import os
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd
from threadpoolctl import ThreadpoolController

from skyfold.config.feature_sets import FEATURE_SETS, MAPS
from skyfold.config.plugins import PROVIDERS
from skyfold.cyclone.map_files import MapReader, measure_maps
from skyfold.layouts.base import Part, Request

_FRAMES_AT_ONCE = 50
_GREY_WORTH_PROCESSES, _COLOUR_WORTH_PROCESSES = 500, 150

Measure = Callable[..., dict[str, Any]]


def measure_frames(frames: pd.DataFrame, request: Request) -> Iterable[Part]:
    """`frames` has the `path` of each."""
    readers = [
        (MapReader(kind, MAPS[kind], request.description.camera(kind)), _functions(sets))
        for kind in MAPS
        if (sets := request.sets(kind))
    ]
    measure = partial(_measure, readers)
    # A worker outlives the call, and stays in the folder where it started.
    frames["path"] = frames["path"].map(partial(os.path.join, Path.cwd()))
    batches = (frames[at : at + _FRAMES_AT_ONCE] for at in range(0, len(frames), _FRAMES_AT_ONCE))
    enough = _COLOUR_WORTH_PROCESSES if request.description.colour else _GREY_WORTH_PROCESSES
    # A worker would hold a network of its own, perhaps on one GPU, or an old copy of a plug-in.
    if any(FEATURE_SETS[n].network or ("feature set", n) in PROVIDERS for n in request.options):
        return map(measure, batches)
    if len(frames) < enough:
        # A frame's matrices are so small that threads only wait for each other.
        with _thread_pools().limit(limits=1, user_api="blas"):
            return list(map(measure, batches))
    from joblib import Parallel, delayed

    parts: Iterable[Part] = Parallel(-1, return_as="generator")(map(delayed(measure), batches))
    return parts


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _functions(sets: dict[str, dict[str, Any]]) -> dict[str, Measure]:
    return {n: partial(resolve_name(FEATURE_SETS[n].function), **each) for n, each in sets.items()}


def _measure(readers: list[tuple[MapReader, dict[str, Measure]]], rows: pd.DataFrame) -> Part:
    found = [list(map(read, rows.to_dict("records"))) for read, _ in readers]
    problems = [max(problem for _, problem in frame) for frame in zip(*found, strict=True)]
    own = {}
    for (_, functions), maps in zip(readers, found, strict=True):
        usable: list[Any] = [each[0] for each, bad in zip(maps, problems, strict=True) if not bad]
        for name, function in functions.items():
            columns, cells = measure_maps(usable, function)
            own[name] = pd.DataFrame(cells, columns=columns)
    return rows.assign(problem=problems), own
