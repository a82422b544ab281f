"""Tables that are written and read at the speed of memory: the shards of maps and tracks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def number_column(values: NDArray[Any]) -> pa.Array:
    """As `pyarrow.array`, which would import pandas into jobs that have no other use for it."""
    content = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, content])


def bytes_column(cells: Sequence[bytes], kind: pa.DataType) -> pa.Array:
    """The same for a `large_string` or a `large_binary`."""
    offsets = np.cumsum([0, *map(len, cells)], dtype=np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(cells))]
    return pa.Array.from_buffers(kind, len(cells), buffers)


def write_arrow(table: pa.Table, path: Path) -> None:
    """In one piece, so that the bytes do not depend on the batches in which it was read."""
    with pa.ipc.new_file(str(path), table.schema) as writer:
        writer.write_table(table.combine_chunks())


def read_arrow(path: Path) -> pa.Table:
    """The table of a file, mapped into memory."""
    return pa.ipc.open_file(pa.memory_map(str(path))).read_all()
