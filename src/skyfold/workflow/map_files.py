"""A shard of maps as an Arrow file, written and read one map at a time."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

_SCHEMA = pa.schema(
    {"id": pa.string(), "width": pa.int32(), "dtype": pa.string(), "pixels": pa.binary()}
)


def write_maps(path: Path, maps: Iterable[tuple[str, NDArray[Any]]]) -> None:
    with pa.ipc.new_file(str(path), _SCHEMA) as writer:
        for name, pixels in maps:
            row = [[name], [pixels.shape[1]], [pixels.dtype.str], [pixels.tobytes()]]
            writer.write_batch(pa.record_batch(row, _SCHEMA))


def read_maps(path: Path) -> Iterator[tuple[str, NDArray[Any]]]:
    with pa.OSFile(str(path)) as file:
        reader = pa.ipc.open_file(file)
        for position in range(reader.num_record_batches):
            name, width, dtype, pixels = (
                column[0] for column in reader.get_batch(position).columns
            )
            flat = np.frombuffer(pixels.as_buffer(), dtype.as_py())
            yield name.as_py(), flat.reshape(-1, width.as_py())
