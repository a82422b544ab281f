"""Which line of a CSV file is the header, and which rows fit below it.

The separator is the one under which that line has the required names. `csv.Sniffer` knows no
names: it gives up on a title or an empty row, and takes decimal commas for separators.
"""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from skyfold.tables.cells import PADDING
from skyfold.tables.names import absent
from skyfold.tables.writer import restore

_DELIMITERS = ",;\t|"

split_lines = partial(csv.reader, skipinitialspace=True)


class UnevenRowError(csv.Error):
    """A row with more or fewer cells than the header."""


@dataclass
class Header:
    """A text table's column names, and how its rows are written."""

    names: list[str]
    delimiter: str
    start: int
    stop: int
    first_row: list[str]
    lacking: int
    """How many required names it does not have."""

    @property
    def heads_rows(self) -> bool:
        """Unlike a title, it has several names and as many cells below them."""
        return sum(map(bool, self.names)) > 1 and len(self.first_row) == len(self.names)

    @cached_property
    def width(self) -> int:
        """The cells in a row. All rows may end in more or fewer empty ones than the header."""
        surplus = self.first_row[len(self.names) :] + self.names[len(self.first_row) :]
        return len(self.first_row if _is_empty(surplus) else self.names)

    def even(self, row: list[str]) -> list[str]:
        """The row at `width`, if only empty cells have to be added or taken off at its end."""
        width = self.width
        if len(row) == width:
            return row
        if "".join(row).strip(PADDING) in ("", "#"):
            return [""] * width
        if not _is_empty(row[width:] + self.names[len(row) :]):
            expected = max(index for index, name in enumerate(self.names, 1) if name)
            raise UnevenRowError(f"the row has {len(row)} cell(s) but the header has {expected}")
        return (row + [""] * width)[:width]


def find_header(head: list[str], required: Sequence[str]) -> Header | None:
    """The first record that has all required names, or else the one that comes closest."""
    candidates = []
    for start, line in enumerate(head):
        if not line.strip(PADDING + _DELIMITERS + '#"') or re.match(r'"?sep=.\W*$', line):
            continue
        splits = [_split(head, start, delimiter, required) for delimiter in _DELIMITERS]
        header = min(splits, key=lambda split: (split.lacking, -len(split.names)))
        if not header.lacking and (required or header.heads_rows):
            return header
        candidates.append(header)
    return min(candidates, key=lambda each: (each.lacking, not each.heads_rows), default=None)


def _split(head: list[str], start: int, delimiter: str, required: Sequence[str]) -> Header:
    reader = split_lines(head[start:], delimiter=delimiter)
    names = [restore(name.strip(PADDING)) for name in next(reader)]
    bare = names[0].removeprefix("#").strip(PADDING)
    if absent([names[0]], required) and (names[0].startswith("# ") or not absent([bare], required)):
        names[0] = bare
    stop, first_row = start + reader.line_num, next(filter(None, reader), list[str]())
    return Header(names, delimiter, start, stop, first_row, len(absent(required, names)))


def _is_empty(cells: list[str]) -> bool:
    return not "".join(cells).strip(PADDING)
