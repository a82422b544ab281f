"""Rows of a Parquet file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from skyfold.tables.cells import PADDING, has_content
from skyfold.tables.source import Rows, Source


class ParquetSource(Source):
    """A Parquet file."""

    unit = "row"

    def __init__(self, path: Path, required: Sequence[str]) -> None:
        schema = pq.read_schema(path)
        self._stored = [name for name in schema.names if not name.startswith("__index_level_")]
        # pandas keeps an evenly spaced index in the metadata instead of a column.
        self._ranges = [
            index
            for index in (schema.pandas_metadata or {}).get("index_columns", [])
            if isinstance(index, dict) and index["name"] not in (None, *self._stored)
        ]
        names = [str(index["name"]) for index in self._ranges] + self._stored
        super().__init__(path, [name.strip(PADDING) for name in names], required)

    def batches(self) -> Iterator[Rows]:
        """The rows, some at a time."""
        start = 0
        with pq.ParquetFile(self.path, buffer_size=1 << 20, pre_buffer=False) as file:
            for batch in file.iter_batches(2048, columns=self._stored, use_threads=False):
                numbers = np.arange(start, start := start + len(batch))
                indexes = [index["start"] + index["step"] * numbers for index in self._ranges]
                cells = pa.table(indexes + list(map(_plain, batch.columns)), names=self.columns)
                filled = has_content(cells)
                yield Rows(cells if filled.all() else cells.filter(filled), numbers[filled] + 1)


def _plain(values: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(values.type):
        return values.dictionary_decode()
    return values.cast(pa.large_string()) if values.type == pa.string_view() else values
