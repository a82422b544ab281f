"""Images to maps."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pyarrow.parquet as pq
from numpy.typing import NDArray

from skyfold.cyclone.frames import Camera
from skyfold.workflow.feature_sets import MAPS
from skyfold.workflow.map_files import write_maps
from skyfold.workflow.runner import Work


def decode_frames(work: Work) -> None:
    read = map_reader(work.settings["kind"], **work.settings["camera"])
    frames = pq.ParquetFile(work.inputs["shard"]).read().to_pylist()
    write_maps(work.outputs[0], ((frame["id"], read(Path(frame["path"]))) for frame in frames))


def map_reader(kind: str, colour: bool, palette: Any) -> Callable[[Path], NDArray[Any]]:
    camera = Camera(colour, palette and tuple(map(tuple, palette)))
    return partial(resolve_name(MAPS[kind]), camera=camera)
