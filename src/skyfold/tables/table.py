"""A table's columns as text, numbers or times, with faults traced to their line."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from skyfold.errors import InputError
from skyfold.tables.cells import (
    INVISIBLE,
    SPACES,
    CellError,
    Evidence,
    as_text,
    is_ascii,
    is_text,
    plain_text,
    refuse,
)
from skyfold.tables.names import no_such_column, normalise
from skyfold.tables.numbers import (
    decimal_mark,
    ends_in_total,
    looks_like_number,
    parse_numbers,
    plain_numbers,
)
from skyfold.tables.source import Rows, Source
from skyfold.tables.times import ORDERS, date_order, looks_like_time, parse_times, plain_times
from skyfold.tables.writer import restore

_MARKS = (".", ",")
_PLAIN_SPACING = str.maketrans(SPACES + "\u2011", " " * len(SPACES) + "-", INVISIBLE)


class Table:
    """Rows of a file. Columns are looked up through `normalise` and converted on request."""

    def __init__(self, source: Source, rows: Rows) -> None:
        self.path = source.path
        self.columns = list(source.columns)
        self._source = source
        self._cells, self.lines = rows
        self._plain: dict[str, NDArray[np.float64] | None] = {}
        self._forms: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self.lines)

    def has(self, name: str) -> bool:
        """Whether there is such a column, in any spelling."""
        return normalise(name) in self._source.positions

    def text(self, name: str, *, blank_ok: bool = False) -> pd.Series:
        """Trimmed text, with NaN for blanks. `NA` and `None` are text like any other.

        Names and categories, which may be blank, get plain spaces. Ids keep theirs.
        """
        with self._reading(name) as column:
            cells = as_text(self._cells[column])
            text = pd.Series(cells, dtype="str")
            if not blank_ok:
                refuse(text.isna().to_numpy(), "has no value")
        if self._source.delimiter and (defused := text.str.startswith("'")).any():
            text[defused] = text[defused].map(restore)
        if not is_ascii(cells):
            accented = text.notna() & ~text.str.isascii()
            spelled = text[accented].str.normalize("NFC")
            text[accented] = spelled.str.translate(_PLAIN_SPACING) if blank_ok else spelled
        return text

    def numbers(self, name: str, *, blank_ok: bool = True) -> NDArray[np.float64]:
        """Finite floats, with NaN for blanks, markers such as `n/a`, and infinities."""
        with self._reading(name) as column:
            numbers = self._plain_numbers(column)
            if numbers is None:
                evidence = self._evidence(column, _MARKS)
                numbers = parse_numbers(self._cells[column], self._source.delimiter, evidence)
            numbers = np.where(np.isfinite(numbers), numbers, np.nan)
            if not blank_ok:
                refuse(np.isnan(numbers), "is not a finite number")
            if ends_in_total(numbers):
                cause = "is the sum of those above; delete a row of totals, or move a real one up"
                raise CellError(len(self) - 1, cause)
        return numbers

    def times(self, name: str, *, blank_ok: bool = False) -> NDArray[np.float64]:
        """Seconds since 1970 UTC. A time without a zone is in UTC."""
        with self._reading(name) as column:
            seconds = plain_times(self._cells[column])
            if seconds is None:
                seconds = parse_times(self._cells[column], self._evidence(column, ORDERS))
            if not blank_ok:
                refuse(np.isnan(seconds), "is not a time")
        return seconds

    def kind(self, name: str) -> Literal["number", "time", "text", "empty"]:
        """What most of the cells hold, so that a stray word does not turn numbers into text."""
        column = self._column(name)
        values, numbers = self._cells[column], self._plain_numbers(column)
        if numbers is not None and not np.isnan(numbers).all():
            return "number"
        if (seconds := plain_times(values)) is not None and not np.isnan(seconds).all():
            return "time"
        if not len(text := plain_text(values).drop_null()):
            return "empty"
        if looks_like_number(text).sum() > len(text) / 2:
            return "number"
        return "time" if looks_like_time(text).sum() > len(text) / 2 else "text"

    def blank(self, name: str, rows: NDArray[np.bool_]) -> None:
        """From now on, read these cells of a column as blank."""
        if rows.any():
            column = self._column(name)
            values = pc.if_else(rows, None, self._cells[column])
            self._cells = self._cells.set_column(self.columns.index(column), column, values)
            self._plain.pop(column, None)

    def forms(self, numbers: Sequence[str], times: Sequence[str]) -> dict[str, str]:
        """These columns' decimal marks and date orders, and under "" the separator."""
        forms = {"": self._source.delimiter}
        for column in map(self._column, numbers):
            forms[normalise(column)] = decimal_mark(self._cells[column], self.numbers(column))
        for column in map(self._column, times):
            evidence = partial(self._source.evidence, column)
            forms[normalise(column)] = date_order(self._cells[column], evidence)
        return {key: form for key, form in forms.items() if form}

    def assume(self, forms: dict[str, str]) -> None:
        """Settle by another table's `forms` what this file leaves ambiguous."""
        ours = self._source.delimiter
        # Commas in place of semicolons, or the reverse, mean that another program wrote this file.
        alike = not ours or (ours == ",") == (forms.get("") == ",")
        self._forms = {k: form for k, form in forms.items() if k and (alike or form in ORDERS)}
        self._plain.clear()

    def above(self, required: Sequence[str]) -> "Table | None":
        """The small table above this one's header, such as a site block, if it has these names."""
        source = self._source.above(required)
        return Table(source, next(source.chunks(sys.maxsize))) if source else None

    def error(self, position: int, cause: str) -> InputError:
        """An error that names the file and the line of the row at `position`."""
        return self._source.error(self.lines[position], cause)

    def refuse(self, faulty: ArrayLike, cause: Callable[[int], str]) -> None:
        """Raise `error` for the first faulty row, if there is one."""
        if len(positions := np.flatnonzero(faulty)):
            raise self.error(positions[0], cause(positions[0]))

    def _column(self, name: str) -> str:
        position = self._source.positions.get(normalise(name))
        if position is None:
            raise InputError(f"{self.path}: {no_such_column(name, self.columns)}")
        return self._source.columns[position]

    def _plain_numbers(self, column: str) -> NDArray[np.float64] | None:
        """Kept, as `kind` has to convert a column to know that it holds numbers."""
        if column not in self._plain:
            values, delimiter = self._cells[column], self._source.delimiter
            if is_text(values) and self._assumed(column, _MARKS) == {1}:
                delimiter = ";"  # Which puts 1.234 in doubt.
            self._plain[column] = plain_numbers(values, delimiter)
        return self._plain[column]

    def _assumed(self, column: str, rivals: tuple[str, str]) -> set[int]:
        own = self._forms.get(normalise(column))
        forms = {own} if own in rivals else set(self._forms.values())
        return {index for index, form in enumerate(rivals) if form in forms}

    def _evidence(self, column: str, rivals: tuple[str, str]) -> Evidence:
        def evidence(proofs: tuple[str, str]) -> set[int]:
            found = self._source.evidence(column, proofs)
            return found if len(found) == 1 else self._assumed(column, rivals) or found

        return evidence

    @contextmanager
    def _reading(self, name: str) -> Iterator[str]:
        column = self._column(name)
        try:
            yield column
        except CellError as fault:
            [cell] = as_text(self._cells[column].slice(fault.position, 1)).to_pylist()
            cause = "is blank" if cell is None else f"holds {cell[:60]!r}, which {fault.cause}"
            raise self.error(fault.position, f"column {column!r} {cause}") from None
