"""Rows of a CSV file, each with its line."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skyfold.errors import InputError
from skyfold.tables.blocks import BLOCK_BYTES, read_blocks
from skyfold.tables.cells import has_content, is_blank, matches, rewrite, text_bytes
from skyfold.tables.header import UnevenRowError, find_header, split_lines
from skyfold.tables.source import Rows, Source

_HEADER_WITHIN_LINES = 200
_UNCLOSED = 'a quote (") is not closed at the end of its cell'


class DelimitedSource(Source):
    delimiter: str

    def __init__(
        self, path: Path, required: Sequence[str], open_stream: Callable[[], pa.NativeFile]
    ) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), BLOCK_BYTES))
        self.path, self._open_stream = path, open_stream
        self._head = list(islice(self._lines(), _HEADER_WITHIN_LINES))
        header = find_header(self._head, required)
        if header is None:
            raise InputError(f"{path}: the file is empty")
        self._header, self.delimiter = header, header.delimiter
        super().__init__(path, [name for name in header.names if name], required)

    def above(self, required: Sequence[str]) -> Source | None:
        lines = self._head[: self._header.start]
        header = find_header(lines, required)
        if header is None or header.lacking:
            return None
        content = "".join(lines).encode()
        return DelimitedSource(self.path, required, partial(pa.BufferReader, content))

    def batches(self) -> Iterator[Rows]:
        line = self._header.stop + 1
        if not any(self._lines(self._header.stop)):
            return
        try:
            for batch in read_blocks(self._open_stream(), self._header):
                heights = np.ones(len(batch), np.int64) + sum(map(self._breaks, batch.columns))
                lines = line + heights.cumsum() - heights
                cells = [self._unquote(values, lines) for values in batch.columns]
                yield self._tidy(pa.table(cells, schema=batch.schema), lines)
                line += int(heights.sum())
        except (pa.ArrowInvalid, UnevenRowError) as error:
            raise self._first_fault or error from None

    def _breaks(self, values: pa.StringArray) -> NDArray[np.int32] | int:
        """The line breaks in each cell."""
        if text_bytes(values).min(initial=255) > ord("\r"):
            return 0
        breaks = np.asarray(pc.count_substring_regex(values, r"\r\n?|\n"))
        # pyarrow lets an unclosed quote swallow the rows below it, separators and all.
        separators = np.asarray(pc.count_substring(values.filter(breaks > 0), self.delimiter))
        if (separators >= len(self.columns) - 1).any() and self._first_fault:
            raise self._first_fault
        return breaks

    def _unquote(self, values: pa.StringArray, lines: NDArray[np.int64]) -> pa.StringArray:
        """pyarrow takes quotes for text if a space is before them, as in `1, "a"`."""
        if not pc.starts_with(values, " ").true_count:
            return values
        if not (quoted := matches(values, '(?s) +".*')).any() or self._quotes_such_text:
            return values
        if (unclosed := quoted & ~matches(values, ' +"(?:[^"]|"")*" *')).any():
            raise self.error(lines[unclosed.argmax()], _UNCLOSED)
        return pc.if_else(quoted, rewrite(values, [('^ +"(.*)" *$', r"\1"), ('""', '"')]), values)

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

    @cached_property
    def _quotes_such_text(self) -> bool:
        """Whether the file has quoted text that really starts with a space and a quote."""
        return any(re.search('" +""', line) for line in self._lines())

    @cached_property
    def _first_fault(self) -> InputError | None:
        """pyarrow's errors name no line, so a doubtful file is gone through with the csv module."""
        above = self._header.stop
        reader = split_lines(self._lines(above), delimiter=self.delimiter, strict=True)
        line = above + 1
        try:
            for row in reader:
                self._header.even(row)
                line = above + reader.line_num + 1
        except UnevenRowError as error:
            return self.error(line, str(error))
        except csv.Error:
            return self.error(line, _UNCLOSED)
        return None

    def _lines(self, skip: int = 0) -> Iterator[str]:
        # Escaping bad bytes postpones their error until the line is known.
        with io.TextIOWrapper(self._open_stream(), "utf-8-sig", "surrogateescape") as file:
            for number, line in enumerate(islice(file, skip, None), skip + 1):
                if not line.isascii() and re.search("[\udc80-\udcff]", line):
                    raise self.error(number, "this is not UTF-8 text; save the file as CSV UTF-8")
                yield line
