"""Cells of any type as clean text."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

PADDING = " \t\r\n\v\f\0\x1a\u00a0\u2009\u200b\u202f\u3000\ufeff"
_MISSING = (
    r"na|n/a|n\.a\.|<na>|-?nan|nat|null|\\N|none|missing|[-–—?.]|--+"
    r"|#(?:n/a|div/0!|value!|ref!|name\?|num!|null!)"
)


class CellError(Exception):
    """A cell that cannot be read. The table adds the file, the line, the column and the value."""

    def __init__(self, position: int, cause: str) -> None:
        self.position, self.cause = position, cause


def refuse(faulty: pd.Series | NDArray[np.bool_], cause: str) -> None:
    """Raise for the first faulty cell, if there is one."""
    if faulty.any():
        raise CellError(int(faulty.argmax()), cause)


def is_text(values: pa.ChunkedArray) -> bool:
    return values.type in (pa.string(), pa.large_string())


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


def as_text(values: pa.ChunkedArray) -> pd.Series:
    """Trimmed text, as a CSV copy of the column would hold it, with NaN for blanks."""
    if pa.types.is_floating(values.type) or pa.types.is_integer(values.type):
        values = pc.if_else(is_blank(values), None, values)
        with suppress(pa.ArrowInvalid):
            values = values.cast(pa.int64())  # Whole floats too: ids with a gap become floats.
        values = values.cast(pa.string())
    elif not is_text(values):
        values = pa.array([_spell(cell) for cell in values.to_pylist()], pa.large_string())
    text = pd.Series(pc.utf8_trim(values, PADDING), dtype="str")
    return text.mask(blank) if (blank := text == "").any() else text


def without_markers(text: pd.Series) -> pd.Series:
    """Text in compatibility form (plain digits, spaces and minus), with NaN for `n/a` and such."""
    if not text.dropna().str.isascii().all():
        # Mark as unreadable what NFKC gets wrong: 10² would be 102, and Arabic digits would stay.
        plain = rewrite(text, [(r"\p{No}|[^\P{Nd}0-9\x{ff10}-\x{ff19}]", "^"), ("[−–]", "-")])
        text = plain.str.normalize("NFKC")
    return text.mask(text.str.match(f"(?:{_MISSING})$", case=False))


def rewrite(text: pd.Series, rules: Iterable[tuple[str, str]]) -> pd.Series:
    """Apply regular expressions in turn, in Arrow: pandas would loop over the cells in Python."""
    cells = pa.array(text)
    for pattern, replacement in rules:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    return pd.Series(cells, dtype="str")


def _spell(cell: object) -> str | None:
    if isinstance(cell, bytes):
        return cell.hex().upper()
    return None if cell is None else str(cell)
