"""Numbers as people and spreadsheets write them."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skyfold.tables.cells import as_text, is_text, refuse, rewrite, without_markers

Evidence = Callable[[tuple[str, str]], set[int]]

_GROUPS = ("[, '\u2019]", "[. '\u2019]")
# A number with a decimal point, and one with a decimal comma.
_POINT, _COMMA = (
    rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[+-]?\d+)?"
    for mark, group in zip(".,", _GROUPS, strict=True)
)
# Cells that can be read in one of those two ways only.
_PROOFS = tuple(
    rf"[+-]?(?:[\d{other} ]*[{mark}](?:\d\d?|\d{{4,}})"
    rf"|(?:0|\d{{4,}}|\d+[{other}]\d{{3}})[{mark}]\d+"
    rf"|[1-9]\d{{0,2}}(?:[{other}]\d{{3}}){{2,}})"
    for mark, other in (".,", ",.")
)
_CURRENCY = "[$€£¥₹]"
_REWRITES = (
    (rf"\s*{_CURRENCY}\s*", ""),
    (r"^true$", "1"),
    (r"^false$", "0"),
    (r"^\((.+)\)$", r"-\1"),
    (r"^(.*\d)-$", r"-\1"),
    (r"^[+-]?(?:inf|infinity|∞)$", "1e999"),
    (r"\s*%$", ""),
)


def parse_numbers(
    values: pa.ChunkedArray, delimiter: str | None, evidence: Evidence
) -> NDArray[np.float64]:
    """Read a column as finite floats or NaN. `evidence` tells which decimal mark the file uses."""
    if pa.types.is_duration(values.type):
        values = pa.array(values.to_pandas().dt.total_seconds())
    # Narrow floats go through text, so that 0.1 has the same bits as in a CSV copy.
    elif not (values.type == pa.float64() or is_text(values)):
        values = pa.array(as_text(values))
    numbers = None
    if not (delimiter in (";", "\t") and _could_be_thousands(values)):
        with suppress(pa.ArrowInvalid):
            numbers = _floats(values)
    if numbers is None:
        numbers = _spelled_numbers(without_markers(as_text(values)), delimiter, evidence)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def holds_plain_numbers(values: pa.ChunkedArray) -> bool:
    try:
        return pa.types.is_duration(values.type) or not np.isnan(_floats(values)).all()
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return False


def looks_like_number(text: pd.Series) -> pd.Series:
    return _bare(text).str.fullmatch(f"(?:{_POINT}|{_COMMA})")


def _could_be_thousands(values: pa.ChunkedArray) -> bool:
    return bool(pc.any(pc.match_substring_regex(values, r"^[+-]?[1-9]\d{0,2}\.\d{3}$")).as_py())


def _floats(values: pa.ChunkedArray) -> NDArray[np.float64]:
    if is_text(values):
        values = pc.if_else(pc.equal(values, ""), None, values)
    return np.asarray(values.cast(pa.float64()).to_numpy(zero_copy_only=False))


def _bare(text: pd.Series) -> pd.Series:
    return rewrite(text.str.lower(), _REWRITES)


def _spelled_numbers(
    text: pd.Series, delimiter: str | None, evidence: Evidence
) -> NDArray[np.float64]:
    if delimiter not in (";", "\t"):
        with suppress(pa.ArrowInvalid):
            return _floats(pa.array(text))
    percent, filled = text.str.endswith("%"), text.notna()
    currency = text.str.extract(f"({_CURRENCY})", expand=False)
    if currency.nunique() > 1:
        refuse(currency.notna() & (currency != currency.mode()[0]), "is in another currency")
    text = _bare(text)
    point, comma = text.str.fullmatch(_POINT), text.str.fullmatch(_COMMA)
    refuse(filled & ~point & ~comma, "is not a number")
    if percent.any():
        refuse(filled & ~percent, "is ambiguous among percentages; give all cells a % or none")

    only_point, only_comma = point & ~comma, comma & ~point
    if only_point.any() and only_comma.any():
        rarer = min(only_comma, only_point, key=pd.Series.sum)
        refuse(rarer, "is ambiguous in a column with both decimal points and decimal commas")
    decimal_comma = only_comma.any()
    if not (decimal_comma or only_point.any()) and (unsure := text.str.contains("[.,]")).any():
        found = evidence((_PROOFS[0], _PROOFS[1]))
        if len(found) != 1 and (found or delimiter == ";" or text.str.contains(",").any()):
            refuse(unsure, "is ambiguous; write decimals with a point and no thousands separator")
        decimal_comma = found == {1}

    text = text.str.replace(_GROUPS[int(decimal_comma)], "", regex=True).str.replace(",", ".")
    if not percent.any():
        return _floats(pa.array(text))
    # Shifting the exponent rounds once, where a division would round twice.
    exponent = text.str.contains("e")
    return _floats(pa.array(text.where(exponent, text + "e-2"))) / np.where(exponent, 100, 1)
