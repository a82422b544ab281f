"""Cells of any type as clean text."""

from collections.abc import Callable, Iterable
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Evidence = Callable[[tuple[str, str]], set[int]]
"""Tells which of two rival patterns the cells of the file match."""

SPACES = "\u00a0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
INVISIBLE = "\u00ad\u180e\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff"
PADDING = " \t\r\n\v\f\0\x1a" + SPACES + INVISIBLE
GLANCE = 200
"""How many cells are looked at before time is spent on a whole column."""
MARKERS = [
    *("na", "n/a", "n.a.", "<na>", "nan", "-nan", "nat", "null", "\\n", "none", "missing"),
    *("-", "--", "---", "----", "—", "?", "."),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
]


class CellError(Exception):
    """A cell that cannot be read. The table adds the file, the line, the column and the value."""

    def __init__(self, position: int, cause: str) -> None:
        self.position, self.cause = position, cause


def refuse(faulty: NDArray[np.bool_], cause: str) -> None:
    """Raise for the first faulty cell, if there is one."""
    if faulty.any():
        raise CellError(int(faulty.argmax()), cause)


def is_text(values: pa.ChunkedArray) -> bool:
    """Whether a column holds text."""
    return values.type in (pa.string(), pa.large_string())


def text_bytes(text: pa.StringArray) -> NDArray[np.uint8]:
    """The bytes behind a chunk. Their minimum or maximum is found far faster than a match."""
    return np.frombuffer(text.buffers()[2], np.uint8)


def is_ascii(text: pa.ChunkedArray) -> bool:
    """Whether all of a column's text is ASCII."""
    return all(text_bytes(chunk).max(initial=0) < 128 for chunk in text.chunks)


def is_blank(values: pa.ChunkedArray) -> NDArray[np.bool_]:
    """Mark cells without content, reading each only up to its first character."""
    if is_text(values):
        blank = pc.match_substring_regex(values, f"^[{PADDING}]*$").fill_null(True)
    else:
        blank = pc.is_null(values, nan_is_null=True)
    return np.array(blank, dtype=bool)


def has_content(cells: pa.Table) -> NDArray[np.bool_]:
    """Mark rows with content, looking at no more columns than that takes."""
    filled = np.zeros(len(cells), dtype=bool)
    for values in cells.itercolumns():
        filled |= ~is_blank(values)
        if filled.all():
            break
    return filled


def as_text(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """Trimmed text, as a CSV copy of the column would hold it, with null for blanks."""
    if pa.types.is_floating(values.type) or pa.types.is_integer(values.type):
        values = pc.if_else(is_blank(values), None, values)
        with suppress(pa.ArrowInvalid):
            values = values.cast(pa.int64())  # Whole floats too: ids with a gap become floats.
        values = values.cast(pa.string())
    elif not is_text(values):
        values = pa.chunked_array([list(map(_spell, values.to_pylist()))], pa.large_string())
    text = pc.utf8_trim(values, PADDING)
    return pc.if_else(blank, None, text) if pc.any(blank := pc.equal(text, "")).as_py() else text


def plain_text(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """Trimmed lower case with plain digits, spaces and minus, and null for `n/a` and such."""
    text = as_text(values)
    if is_ascii(text):
        text = pc.ascii_lower(text)
    else:
        # Mark as unreadable what NFKC gets wrong: 10² would be 102, and Arabic digits would stay.
        text = rewrite(text, [(r"\p{No}|[^\P{Nd}0-9\x{ff10}-\x{ff19}]", "^"), ("[−–]", "-")])
        text = pc.utf8_lower(pc.utf8_normalize(text, "NFKC"))
    return pc.if_else(pc.is_in(text, pa.array(MARKERS)), None, text)


def cast(values: pa.ChunkedArray, to: pa.DataType) -> pa.ChunkedArray:
    """Try the first cells first: Arrow words an error for every cell before it raises one."""
    values[:GLANCE].cast(to)
    return values.cast(to)


def matches(text: pa.ChunkedArray, pattern: str) -> NDArray[np.bool_]:
    """Mark the cells that are the pattern as a whole."""
    return np.asarray(pc.match_substring_regex(text, f"^(?:{pattern})$").fill_null(False))


def rewrite(text: pa.ChunkedArray, rules: Iterable[tuple[str, str]]) -> pa.ChunkedArray:
    """Apply regular expressions in turn."""
    for pattern, replacement in rules:
        text = pc.replace_substring_regex(text, pattern, replacement)
    return text


def _spell(cell: object) -> str | None:
    if isinstance(cell, bytes):
        return cell.hex().upper()
    return None if cell is None else str(cell)
