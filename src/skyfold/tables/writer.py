"""CSV output in which text stays text in a spreadsheet."""

import re
from pathlib import Path

import pandas as pd

# Text that already has apostrophes gets one more, so that `restore` is an exact inverse.
_FORMULA = re.compile(r"'*\s*(?![+-](?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?\s*\Z)[=+\-@]")


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Write UTF-8 with LF and no index; text that would run as a formula gets an apostrophe."""
    safe = frame.rename(columns=_defuse)
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind in "OU":
            safe.isetitem(position, frame.iloc[:, position].astype(object).map(_defuse))
    safe.to_csv(path, index=False, encoding="utf-8", lineterminator="\n")


def as_timestamps(seconds: pd.Series) -> pd.Series:
    """Seconds since 1970 as times, to the millisecond."""
    return pd.to_datetime((seconds * 1000).round(), unit="ms")


def restore(text: str) -> str:
    """Take off the apostrophe that `write_csv` adds, and no other."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _defuse(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # The csv module leaves a bare CR unquoted, where it would start a new row.
    text = cell.replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if _FORMULA.match(text) else text
