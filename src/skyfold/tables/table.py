"""A table's columns as text, numbers or times, with faults traced to their line."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skyfold.errors import InputError
from skyfold.tables.cells import CellError, as_text, is_blank, refuse, without_markers
from skyfold.tables.names import no_such_column, normalise
from skyfold.tables.numbers import holds_plain_numbers, looks_like_number, parse_numbers
from skyfold.tables.source import Rows, Source
from skyfold.tables.times import is_time, looks_like_time, parse_times
from skyfold.tables.writer import restore


class Table:
    """Rows of a file. Columns are looked up through `normalise` and converted on request."""

    def __init__(self, source: Source, rows: Rows) -> None:
        self.path = source.path
        self.columns = list(source.columns)
        self._source = source
        self._cells, self.lines = rows

    def __len__(self) -> int:
        return len(self.lines)

    def has(self, name: str) -> bool:
        return normalise(name) in self._source.positions

    def text(self, name: str, *, blank_ok: bool = False) -> pd.Series:
        """Trimmed text, with NaN for blanks. `NA` and `None` are text like any other."""
        with self._reading(name) as column:
            text = as_text(self._cells[column])
            if not blank_ok:
                refuse(text.isna(), "has no value")
        if self._source.delimiter and (defused := text.str.startswith("'")).any():
            text[defused] = text[defused].map(restore)
        if (accented := text.notna() & ~text.str.isascii()).any():
            text[accented] = text[accented].str.normalize("NFC")
        return text

    def numbers(self, name: str, *, blank_ok: bool = True) -> NDArray[np.float64]:
        """Finite floats, with NaN for blanks, markers such as `n/a`, and infinities."""
        with self._reading(name) as column:
            evidence = partial(self._source.evidence, column)
            numbers = parse_numbers(self._cells[column], self._source.delimiter, evidence)
            if not blank_ok:
                refuse(np.isnan(numbers), "is not a finite number")
        return numbers

    def times(self, name: str, *, blank_ok: bool = False) -> NDArray[np.float64]:
        """Seconds since 1970 UTC. A time without a zone is in UTC."""
        with self._reading(name) as column:
            seconds = parse_times(self._cells[column], partial(self._source.evidence, column))
            if not blank_ok:
                refuse(np.isnan(seconds), "is not a time")
        return seconds

    def kind(self, name: str) -> Literal["number", "time", "text", "empty"]:
        """What most of the cells hold, so that a stray word does not turn numbers into text."""
        values = self._cells[self._column(name)]
        if is_blank(values).all():
            return "empty"
        if is_time(values):
            return "time"
        if holds_plain_numbers(values):
            return "number"
        text = without_markers(as_text(values)).dropna()
        if text.empty:
            return "empty"
        if looks_like_number(text).mean() > 0.5:
            return "number"
        return "time" if looks_like_time(text).mean() > 0.5 else "text"

    def above(self, required: Sequence[str]) -> "Table | None":
        """The small table above this one's header, such as a site block, if it has these names."""
        source = self._source.above(required)
        return Table(source, next(source.chunks(sys.maxsize))) if source else None

    def error(self, position: int, cause: str) -> InputError:
        """An error that names the file and the line of the row at `position`."""
        return self._source.error(self.lines[position], cause)

    def _column(self, name: str) -> str:
        position = self._source.positions.get(normalise(name))
        if position is None:
            raise InputError(f"{self.path}: {no_such_column(name, self.columns)}")
        return self._source.columns[position]

    @contextmanager
    def _reading(self, name: str) -> Iterator[str]:
        column = self._column(name)
        try:
            yield column
        except CellError as fault:
            [cell] = as_text(self._cells[column].slice(fault.position, 1))
            cause = "is blank" if pd.isna(cell) else f"holds {cell[:60]!r}, which {fault.cause}"
            raise self.error(fault.position, f"column {column!r} {cause}") from None
