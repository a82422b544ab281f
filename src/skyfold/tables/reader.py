"""Open a table of any format, whole or in chunks."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

import pyarrow as pa

from skyfold.tables.delimited import LONGEST_ROW, DelimitedSource
from skyfold.tables.parquet import ParquetSource
from skyfold.tables.source import Source, file_faults_named
from skyfold.tables.table import Table
from skyfold.tables.workbook import open_workbook


def read_table(path: Path, required: Sequence[str]) -> Table:
    """Read CSV, Parquet or a workbook. The header is the first line with all `required` names."""
    [table] = iter_table(path, required, sys.maxsize)
    return table


def iter_table(path: Path, required: Sequence[str], rows: int) -> Iterator[Table]:
    """Stream a table in chunks of exactly `rows` rows, except for the last."""
    if rows < 1:
        raise ValueError("a chunk needs at least one row")
    with file_faults_named(path):
        source = _open(Path(path), required)
        for chunk in source.chunks(rows):
            yield Table(source, chunk)


def read_stacked(path: Path, name: str) -> list[Table]:
    """The tables that follow each other in one file, each under a header with this name.

    What stands above the first is `above` them all.
    """
    with file_faults_named(path), pa.input_stream(path) as stream:
        head = stream.read(LONGEST_ROW)
        lines = head.splitlines(keepends=True) if len(head) < LONGEST_ROW else []
        del head
        cell = re.compile(rb'(?i)(?:^|[,;\t|])[ "]*%b[ "]*(?:[,;\t|]|\s*$)' % name.encode())
        starts = [number for number, line in enumerate(lines) if cell.search(line)]
        if len(starts) < 2:
            return [read_table(path, [name])]
        tables = []
        for start, stop in pairwise([*starts, len(lines)]):
            content = b"".join(lines[: starts[0]] + lines[start:stop])
            source = DelimitedSource(path, [name], partial(pa.BufferReader, content))
            source.lines_left_out = start - starts[0]
            tables.append(Table(source, next(source.chunks(sys.maxsize))))
    return tables


def _open(path: Path, required: Sequence[str]) -> Source:
    with path.open("rb") as file:
        magic = file.read(5)
    if magic == b"PAR1\x15" or (path.suffix.lower() == ".parquet" and magic):
        return ParquetSource(path, required)
    if magic.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return open_workbook(path, required)
    compression = "gzip" if magic.startswith(b"\x1f\x8b") else None
    return DelimitedSource(path, required, partial(pa.input_stream, path, compression))
