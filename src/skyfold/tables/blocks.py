"""The rows below a CSV header, parsed by pyarrow a block at a time."""

from collections import deque
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow as pa
from pyarrow.csv import ConvertOptions, InvalidRow, ParseOptions, ReadOptions, open_csv

from skyfold.tables.header import Header, split_lines

BLOCK_BYTES = 1 << 22


def read_blocks(stream: pa.NativeFile, header: Header) -> Iterator[pa.RecordBatch]:
    """All rows as text, empty ones too, so that their lines can be counted."""
    uneven = deque[InvalidRow]()

    def set_aside(row: InvalidRow) -> str:
        uneven.append(row)
        return "skip"

    keys, done = list(map(str, range(header.width))), header.stop
    # pyarrow closes the stream itself, once its read-ahead thread has let go of it.
    reader = open_csv(
        stream,
        ReadOptions(use_threads=False, block_size=BLOCK_BYTES, skip_rows=done, column_names=keys),
        ParseOptions(
            delimiter=header.delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        ConvertOptions(column_types=dict.fromkeys(keys, pa.string())),
    )
    # The empty batch takes the uneven rows of a file that has no others.
    for batch in chain(reader, [pa.RecordBatch.from_pylist([], reader.schema)]):
        rows: dict[int, list[str]] = {}
        while uneven and (place := uneven[0].number - done - 1) <= len(batch) + len(rows):
            [row] = split_lines([uneven.popleft().text], delimiter=header.delimiter)
            rows[place] = header.even(row)
        done += len(batch) + len(rows)
        if len(batch) or rows:
            yield _insert(batch, rows) if rows else batch


def _insert(batch: pa.RecordBatch, rows: dict[int, list[str]]) -> pa.RecordBatch:
    """Put each row at its place in the result."""
    added = pa.record_batch(list(zip(*rows.values(), strict=True)), schema=batch.schema)
    others = np.delete(np.arange(len(batch) + len(rows)), list(rows))
    return pa.concat_batches([batch, added]).take(np.argsort(np.append(others, list(rows))))
