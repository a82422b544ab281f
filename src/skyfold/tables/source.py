"""What all file formats have in common."""

import csv
import re
import zlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skyfold.errors import InputError
from skyfold.tables.cells import is_blank, is_text
from skyfold.tables.names import absent, no_such_column, normalise
from skyfold.tables.units import starts_with_units

_TOTALS = re.compile(r"\s*(grand )?(totals?|totaal|sum):?\s*", re.IGNORECASE)


class Rows(NamedTuple):
    """Some rows of a table, with their lines in the file."""

    cells: pa.Table
    lines: NDArray[np.int64]

    def cut(self, start: int, stop: int | None = None) -> "Rows":
        """The rows from `start` up to `stop`."""
        return Rows(self.cells[start:stop], self.lines[start:stop])


class Source(ABC):
    """A file whose header has been found and checked, and whose rows can be streamed."""

    unit = "line"
    delimiter: str | None = None
    lines_left_out = 0
    """Of the file, above the rows that this reads."""

    def __init__(self, path: Path, columns: list[str], required: Sequence[str]) -> None:
        self.path, self.columns = path, columns
        self._evidence: dict[tuple[str | None, tuple[str, str]], set[int]] = {}
        if missing := absent(required, columns):
            raise InputError(f"{path}: {no_such_column(missing[0], columns)}")
        self.positions = {normalise(name): index for index, name in enumerate(columns)}
        if len(self.positions) < len(columns):
            [(key, _)] = Counter(map(normalise, columns)).most_common(1)
            twins = " and ".join(repr(name) for name in columns if normalise(name) == key)
            raise InputError(f"{path}: the columns {twins} have the same name; rename one")

    @abstractmethod
    def batches(self) -> Iterator[Rows]:
        """All rows with content, from the top, in batches of any size."""

    def chunks(self, size: int) -> Iterator[Rows]:
        """All rows, `size` at a time."""
        held: list[Rows] = []
        count = 0
        for number, batch in enumerate(self.batches()):
            if not number and starts_with_units(batch.cells):
                batch = batch.cut(1)
            held.append(batch)
            count += len(batch.lines)
            while count > size:  # The last row is held back until it has been checked.
                rows = _join(held)
                yield rows.cut(0, size)
                held, count = [rows.cut(size)], count - size
        if not count:
            raise InputError(f"{self.path}: the table has a header but no rows")
        rows = _join(held)
        self._refuse_totals(rows)
        yield rows

    def above(self, required: Sequence[str]) -> "Source | None":
        """The block above the header that has these columns, if there is one."""
        return None

    def error(self, line: int, cause: str) -> InputError:
        """An error that names the file and the line."""
        return InputError(f"{self.path}, {self.unit} {line + self.lines_left_out}: {cause}")

    def evidence(self, column: str, patterns: tuple[str, str]) -> set[int]:
        """Which of two rival spellings the column uses, or failing that, the other columns.

        This reads the file anew, so that the answer does not depend on the chunk at hand.
        """
        for scope in (column, None):
            if (scope, patterns) not in self._evidence:
                with file_faults_named(self.path):
                    self._evidence[scope, patterns] = self._search(scope, patterns)
            if found := self._evidence[scope, patterns]:
                return found
        return set()

    def _refuse_totals(self, rows: Rows) -> None:
        filled = (values for values in rows.cells.itercolumns() if not is_blank(values[-1:])[0])
        first = next(filled, rows.cells.column(0))
        # A word that other rows have too is a category.
        if _TOTALS.fullmatch(str(first[-1])) and pc.index(first[:-1], first[-1]).as_py() < 0:
            raise self.error(rows.lines[-1], "this looks like a row of totals; delete it")

    def _search(self, column: str | None, patterns: tuple[str, str]) -> set[int]:
        for cells, _ in self.batches():
            columns = cells.columns if column is None else [cells[column]]
            if found := {
                index
                for values in filter(is_text, columns)
                for index, pattern in enumerate(patterns)
                if pc.any(pc.match_substring_regex(values, rf"^\s*(?:{pattern})\s*$")).as_py()
            }:
                return found
        return set()


@contextmanager
def file_faults_named(path: Path) -> Iterator[None]:
    """Turn a missing, cut or damaged file into a message."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file") from None
    except (OSError, EOFError, csv.Error, zlib.error, pa.ArrowInvalid) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: the file cannot be read ({cause})") from None


def _join(parts: list[Rows]) -> Rows:
    cells, lines = zip(*parts, strict=True)
    return Rows(pa.concat_tables(cells), np.concatenate(lines))
