"""Many maps at once: reading them from frames, keeping them in a file, and measuring them."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from skyfold.arrow_files import bytes_column, number_column, read_arrow
from skyfold.cyclone import satellite
from skyfold.cyclone.frames import Camera, UnjudgeableError
from skyfold.cyclone.problems import problem_of
from skyfold.errors import InputError

_SCHEMA = pa.schema(
    {
        "id": pa.large_string(),
        "width": pa.int64(),
        "dtype": pa.large_string(),
        "pixels": pa.large_binary(),
    }
)


@dataclass(frozen=True)
class MapReader:
    """Reads frames as one kind of map, in a data set's way of drawing them."""

    kind: str
    function: str
    camera: dict[str, Any]

    def __call__(self, frame: Mapping[str, Any]) -> tuple[NDArray[Any] | None, str]:
        """The map of a frame's `path` or satellite `image`, or else why it cannot be judged."""
        read, camera = resolve_name(self.function), self._camera
        if frame.get("problem"):
            return None, frame["problem"]
        if self.kind != "kelvin":
            return read(frame["path"], camera), ""
        lat, lon = (_known(frame.get(name)) for name in ("lat", "lon"))
        image = _image_of(frame)
        try:
            if image:
                assert camera.side
                found = satellite.read_map(image, lat, lon, camera.side)
            else:
                found = read(frame["path"], camera, lat)
        except UnjudgeableError as error:
            return None, error.problem
        except InputError as error:
            if not image:
                raise
            return None, satellite.cause_of(error, image.files[0])
        return (None, problem) if (problem := problem_of(found)) else (found, "")

    @cached_property
    def _camera(self) -> Camera:
        fields = dict(self.camera)
        fields["palette"] = fields["palette"] and tuple(map(tuple, fields["palette"]))
        return Camera(**fields)


def files_of(frame: Mapping[str, Any]) -> list[str]:
    """A satellite image may lie in several files."""
    return image.files if (image := _image_of(frame)) else [frame["path"]]


def hashes_of(frames: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """The files of a shard's frames, with the hashes that they had when they were checked."""
    pairs = (zip(files_of(frame), frame["hash"].split(), strict=True) for frame in frames)
    return {path: content for each in pairs for path, content in each}


def _known(degrees: float | None) -> float | None:
    return None if degrees is None or np.isnan(degrees) else degrees


def _image_of(frame: Mapping[str, Any]) -> satellite.Image | None:
    return satellite.Image(**json.loads(frame["image"])) if frame.get("image") else None


def measure_maps(
    maps: Iterable[NDArray[Any]], measure: Callable[[NDArray[Any]], dict[str, Any]]
) -> tuple[list[str], NDArray[Any]]:
    """The names of the features, and a row of them for each map: numbers, or arrays as bytes."""
    rows = list(map(measure, maps))
    if not rows:
        return [], np.zeros((0, 0), np.float32)
    names = list(rows[0])
    kind = object if isinstance(rows[0][names[0]], bytes) else np.float32
    return names, np.array([[row[name] for name in names] for row in rows], kind)


def write_maps(path: Path, maps: Iterable[tuple[str, NDArray[Any]]]) -> None:
    """Write maps with their ids, one at a time."""
    with pa.ipc.new_file(str(path), _SCHEMA) as writer:
        for name, pixels in maps:
            row = [
                bytes_column([name.encode()], pa.large_string()),
                number_column(np.array([pixels.shape[1]], np.int64)),
                bytes_column([pixels.dtype.str.encode()], pa.large_string()),
                bytes_column([pixels.tobytes()], pa.large_binary()),
            ]
            writer.write_batch(pa.RecordBatch.from_arrays(row, schema=_SCHEMA))


def read_maps(path: Path) -> Iterator[NDArray[Any]]:
    """The maps of a file, one at a time."""
    with pa.OSFile(str(path)) as file:
        reader = pa.ipc.open_file(file)
        for batch in map(reader.get_batch, range(reader.num_record_batches)):
            flat = np.frombuffer(batch["pixels"][0].as_buffer(), batch["dtype"][0].as_py())
            yield flat.reshape(-1, batch["width"][0].as_py())


def map_ids(path: Path) -> pa.ChunkedArray:
    """The ids of those maps."""
    return read_arrow(path)["id"]
