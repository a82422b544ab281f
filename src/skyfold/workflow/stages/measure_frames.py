"""Maps to each frame's own features."""

from collections.abc import Iterable
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skyfold.workflow.feature_sets import FEATURE_SETS
from skyfold.workflow.feature_tables import joined, write_table
from skyfold.workflow.map_files import read_maps
from skyfold.workflow.runner import Work


def measure_frames(work: Work) -> None:
    ids, sets = frame_features(read_maps(work.inputs["decoded"]), work.settings["sets"])
    write_table(joined(sets, ids), work.outputs[0])


def frame_features(
    maps: Iterable[tuple[str, NDArray[Any]]], sets: dict[str, dict[str, Any]]
) -> tuple[list[str], dict[str, pd.DataFrame]]:
    functions = {name: resolve_name(FEATURE_SETS[name].function) for name in sets}
    ids = []
    rows: dict[str, list[dict[str, Any]]] = {name: [] for name in functions}
    for frame, pixels in maps:
        ids.append(frame)
        for name, function in functions.items():
            rows[name].append(function(pixels, **sets[name]))
    tables = {}
    for name, found in rows.items():
        kind = object if FEATURE_SETS[name].arrays else np.float32
        cells = np.array([[*row.values()] for row in found], kind)
        tables[name] = pd.DataFrame(cells, None, [*found[0]])
    return ids, tables
