"""Rows of a CSV file, each with its line.

pyarrow reads as far as the file is regular. The csv module, which is ten times slower but allows
uneven padding and knows the line of every fault, reads the rest.
"""

import csv
import io
import re
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, open_csv

from skyfold.errors import InputError
from skyfold.tables.cells import has_content, is_blank, matches, text_bytes
from skyfold.tables.header import UnevenRowError, find_header, split_lines
from skyfold.tables.source import Rows, Source

_HEADER_WITHIN_LINES = 200
_BLOCK_BYTES = 1 << 22
_LONGEST_CELL = 1 << 26
LONGEST_ROW = 2 * _LONGEST_CELL
_TOO_LONG = "the row is too long: a cell may hold 64 MB, and a row 128 MB"


class DelimitedSource(Source):
    """A text file whose cells are parted by a separator."""

    delimiter: str

    def __init__(
        self, path: Path, required: Sequence[str], open_stream: Callable[[], pa.NativeFile]
    ) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        self.path, self._open_stream = path, open_stream
        self._head: list[str] = []
        for line in islice(self._lines(), _HEADER_WITHIN_LINES):
            self._head.append(line)
            if sum(map(len, self._head)) > _LONGEST_CELL:
                break
        header = find_header(self._head, required)
        if header is None:
            raise InputError(f"{path}: the file is empty")
        self._header, self.delimiter = header, header.delimiter
        super().__init__(path, [name for name in header.names if name], required)

    def above(self, required: Sequence[str]) -> Source | None:
        """The lines above the header, as a table of their own."""
        lines = self._head[: self._header.start]
        header = find_header(lines, required)
        if header is None or header.lacking:
            return None
        content = "".join(lines).encode()
        return DelimitedSource(self.path, required, partial(pa.BufferReader, content))

    def batches(self) -> Iterator[Rows]:
        """The rows, some at a time."""
        if (done := (yield from self._regular_batches())) is not None:
            yield from self._irregular_batches(done)

    def _regular_batches(self) -> Generator[Rows, None, int | None]:
        """Returns the number of lines done, if the rest is irregular."""
        done, keys = self._header.stop, list(map(str, range(self._header.width)))
        try:
            # pyarrow closes the stream itself, once its read-ahead thread has let go of it.
            for batch in open_csv(
                self._open_stream(),
                ReadOptions(
                    use_threads=False, block_size=_BLOCK_BYTES, skip_rows=done, column_names=keys
                ),
                ParseOptions(
                    delimiter=self.delimiter, newlines_in_values=True, ignore_empty_lines=False
                ),
                ConvertOptions(column_types=dict.fromkeys(keys, pa.string())),
            ):
                if (heights := self._heights(batch)) is None:
                    return done
                yield self._tidy(pa.table(batch), done + 1 + heights.cumsum() - heights)
                done += int(heights.sum())
        except pa.ArrowInvalid:
            return done
        return None

    def _heights(self, batch: pa.RecordBatch) -> NDArray[np.int64] | None:
        """How many lines each row takes, or None if pyarrow may have misread a quote."""
        heights = np.ones(len(batch), np.int64)
        for values in batch.columns:
            if pc.starts_with(values, " ").true_count and matches(values, '(?s) +".*').any():
                return None
            # A minimum runs at the speed of memory, and clears nearly every column.
            if text_bytes(values).min(initial=255) <= ord("\r"):
                breaks = np.asarray(pc.count_substring_regex(values, r"\r\n?|\n"))
                # An unclosed quote swallows the rows below it, separators and all.
                swallowed = pc.count_substring(values.filter(breaks > 0), self.delimiter)
                if (np.asarray(swallowed) >= len(self.columns) - 1).any():
                    return None
                heights += breaks
        return heights

    def _irregular_batches(self, done: int) -> Iterator[Rows]:
        reader = split_lines(self._lines(done), delimiter=self.delimiter, strict=True)
        rows: dict[int, list[str]] = {}
        line, size = done + 1, 0
        try:
            for row in reader:
                rows[line] = self._header.even(row)
                line = done + reader.line_num + 1
                if (size := size + sum(map(len, row)) + 64 * self._header.width) > _BLOCK_BYTES:
                    yield self._gather(rows)
                    rows, size = {}, 0
        except UnevenRowError as error:
            raise self.error(line, str(error)) from None
        except csv.Error as error:
            cause = 'a quote (") is not closed at the end of its cell'
            if "field limit" in str(error):
                cause = f"{_TOO_LONG}; or {cause}"
            raise self.error(line, cause) from None
        if rows:
            yield self._gather(rows)

    def _gather(self, rows: dict[int, list[str]]) -> Rows:
        columns = [pa.array(column, pa.string()) for column in zip(*rows.values(), strict=True)]
        return self._tidy(pa.table(columns, [""] * len(columns)), np.array(list(rows)))

    def _tidy(self, cells: pa.Table, lines: NDArray[np.int64]) -> Rows:
        """Leave out empty rows and columns, and the nameless row numbers of pandas and R."""
        if not (filled := has_content(cells)).all():
            cells, lines = cells.filter(filled), lines[filled]
        named = [index for index, name in enumerate(self._header.names) if name]
        for index in sorted(set(range(1, cells.num_columns)).difference(named)):
            if not (blank := is_blank(cells.column(index))).all():
                cause = f"column {index + 1} has a value but no name in the header"
                raise self.error(lines[blank.argmin()], cause)
        return Rows(cells.select(named).rename_columns(self.columns), lines)

    def _lines(self, skip: int = 0) -> Iterator[str]:
        # Escaping bad bytes postpones their error until the line is known.
        with io.TextIOWrapper(self._open_stream(), "utf-8-sig", "surrogateescape") as file:
            lines = iter(partial(file.readline, LONGEST_ROW), "")
            for number, line in enumerate(islice(lines, skip, None), skip + 1):
                if len(line) == LONGEST_ROW:
                    raise self.error(number, _TOO_LONG)
                if not line.isascii() and re.search("[\udc80-\udcff]", line):
                    raise self.error(number, "this is not UTF-8 text; save the file as CSV UTF-8")
                yield line
