"""Rows of a CSV file, plain or gzipped.

pyarrow reads as far as the file is regular. The csv module, which is slower but allows uneven
padding and knows the line of every fault, takes over from there.
"""

import csv
import gzip
import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from skyfold.errors import InputError
from skyfold.tables.cells import PADDING, has_content, is_blank
from skyfold.tables.names import absent
from skyfold.tables.source import Rows, Source
from skyfold.tables.writer import restore

if TYPE_CHECKING:
    from _csv import Reader

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 200
_BLOCK_BYTES = 1 << 22
_LONGEST_CELL = 1 << 26


class Header(NamedTuple):
    names: list[str]
    delimiter: str
    start: int
    stop: int
    lacking: int  # Required names that it does not have.
    heads_rows: bool  # Unlike a title, it has several names and as many cells below them.


class DelimitedSource(Source):
    delimiter: str

    def __init__(
        self, path: Path, required: Sequence[str], gzipped: bool, last_line: int | None = None
    ) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        self.path, self._gzipped, self._last_line = path, gzipped, last_line
        self._head = list(islice(self._lines(0), _HEADER_WITHIN_LINES))
        header = _find_header(self._head, required)
        if header is None:
            raise InputError(f"{path}: the file is empty")
        self._header, self.delimiter = header, header.delimiter
        super().__init__(path, [name for name in header.names if name], required)

    def above(self, required: Sequence[str]) -> Source | None:
        header = _find_header(self._head[: self._header.start], required)
        if header is None or header.lacking:
            return None
        return DelimitedSource(self.path, required, self._gzipped, self._header.start)

    def batches(self) -> Iterator[Rows]:
        done: int | None = self._header.stop
        if self._last_line is None:
            done = yield from self._regular_batches(self._header.stop)
        if done is not None:
            yield from self._irregular_batches(done)

    def _lines(self, skip: int) -> Iterator[str]:
        opener = gzip.open if self._gzipped else open
        # Escaping bad bytes postpones their error until the line is known.
        with opener(self.path, "rt", encoding="utf-8-sig", errors="surrogateescape") as file:
            for number, line in enumerate(islice(file, skip, self._last_line), skip + 1):
                if not line.isascii() and re.search("[\udc80-\udcff]", line):
                    raise self.error(number, "this is not UTF-8 text; save the file as CSV UTF-8")
                yield line

    def _regular_batches(self, done: int) -> Generator[Rows, None, int | None]:
        """Read on from line `done`; return the lines done if the rest is irregular."""
        keys = [str(index) for index in range(len(self._header.names))]
        # pyarrow closes the stream itself, once its read-ahead thread has let go of it.
        stream = pa.input_stream(self.path, "gzip" if self._gzipped else None)
        try:
            for batch in pyarrow.csv.open_csv(
                stream,
                pyarrow.csv.ReadOptions(
                    use_threads=False,
                    block_size=_BLOCK_BYTES,
                    skip_rows=done,
                    column_names=keys,
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.delimiter, newlines_in_values=True, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string())),
            ):
                heights = self._heights(batch)
                if heights is None:
                    return done
                yield self._tidy(pa.table(batch), done + 1 + heights.cumsum() - heights)
                done += int(heights.sum())
        except pa.ArrowInvalid:
            return done
        return None

    def _heights(self, batch: pa.RecordBatch) -> NDArray[np.int64] | None:
        """How many lines each row takes, or None if pyarrow may have misread a quote."""
        heights = np.ones(len(batch), dtype=np.int64)
        swallowed_row = rf"[\r\n](?:[^\r\n]*[{self.delimiter}]){{{min(batch.num_columns - 1, 9)}}}"
        for values in batch.columns:
            if pc.starts_with(values, ' "').true_count:
                return None
            # A minimum runs at the speed of memory, and clears nearly every column.
            if np.frombuffer(values.buffers()[2], np.uint8).min(initial=255) <= ord("\r"):
                if pc.match_substring_regex(values, swallowed_row).true_count:
                    return None
                heights += pc.count_substring_regex(values, r"\r\n?|\n").to_numpy()
        return heights

    def _irregular_batches(self, done: int) -> Iterator[Rows]:
        width = len(self._header.names)
        least = max(index + 1 for index, name in enumerate(self._header.names) if name)
        reader = _records(self._lines(done), self.delimiter, strict=True)
        rows: dict[int, list[str]] = {}
        line, size = done + 1, 0
        try:
            for row in reader:
                content = "".join(row).strip(PADDING)
                if content and (content != "#" or len(row) >= least):
                    if len(row) < least or "".join(row[width:]).strip(PADDING):
                        cause = f"the row has {len(row)} cell(s) but the header has {least}"
                        raise self.error(line, cause)
                    rows[line] = (row + [""] * width)[:width]
                    size += sum(map(len, row)) + 64 * width
                line = done + reader.line_num + 1
                if size > _BLOCK_BYTES:
                    yield self._gather(rows)
                    rows, size = {}, 0
        except csv.Error:
            raise self.error(line, 'a quote (") is not closed at the end of its cell') from None
        if rows:
            yield self._gather(rows)

    def _gather(self, rows: dict[int, list[str]]) -> Rows:
        columns = [pa.array(column, pa.string()) for column in zip(*rows.values(), strict=True)]
        return self._tidy(pa.table(columns, names=self._header.names), np.array(list(rows)))

    def _tidy(self, cells: pa.Table, lines: NDArray[np.int64]) -> Rows:
        """Leave out empty rows and columns, and the nameless row numbers of pandas and R."""
        if not (filled := has_content(cells)).all():
            cells, lines = cells.filter(filled), lines[filled]
        for index, name in enumerate(self._header.names):
            if index and not name and not (blank := is_blank(cells.column(index))).all():
                cause = f"column {index + 1} has a value but no name in the header"
                raise self.error(lines[blank.argmin()], cause)
        named = [index for index, name in enumerate(self._header.names) if name]
        return Rows(cells.select(named).rename_columns(self.columns), lines)


def _records(lines: Iterable[str], delimiter: str, *, strict: bool = False) -> "Reader":
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _find_header(head: list[str], required: Sequence[str]) -> Header | None:
    """The first record that has all required names, or else the one that comes closest."""
    candidates = []
    for start, line in enumerate(head):
        if not line.strip(PADDING + _DELIMITERS + '#"') or re.match(r'"?sep=.\W*$', line):
            continue
        splits = [_split_header(head, start, delimiter, required) for delimiter in _DELIMITERS]
        header = min(splits, key=lambda split: (split.lacking, -len(split.names)))
        if not header.lacking and (required or header.heads_rows):
            return header
        candidates.append(header)
    return min(candidates, key=lambda each: (each.lacking, not each.heads_rows), default=None)


def _split_header(head: list[str], start: int, delimiter: str, required: Sequence[str]) -> Header:
    reader = _records(head[start:], delimiter)
    names = [restore(name.strip(PADDING)) for name in next(reader)]
    bare = names[0].removeprefix("#").strip(PADDING)
    if absent([names[0]], required) and (names[0].startswith("# ") or not absent([bare], required)):
        names[0] = bare
    stop, lacking = start + reader.line_num, len(absent(required, names))
    heads_rows = sum(map(bool, names)) > 1 and len(next(filter(None, reader), [])) == len(names)
    return Header(names, delimiter, start, stop, lacking, heads_rows)
