"""Numbers as people and spreadsheets write them."""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skyfold.tables.cells import (
    GLANCE,
    Evidence,
    cast,
    is_text,
    matches,
    plain_text,
    refuse,
    rewrite,
)

_FEWEST_SUMMED = 10
_GROUPS = ("[, '\u2019]", "[. '\u2019]")
# A number with a decimal point, and one with a decimal comma.
_POINT, _COMMA = (
    rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[+-]?\d+)?"
    for mark, group in zip(".,", _GROUPS, strict=True)
)
# Cells that can be read in one of those two ways only.
_POINT_PROOF, _COMMA_PROOF = (
    rf"[+-]?(?:[\d{other} ]*[{mark}](?:\d\d?|\d{{4,}})"
    rf"|(?:0|\d{{4,}}|\d+[{other}]\d{{3}})[{mark}]\d+"
    rf"|[1-9]\d{{0,2}}(?:[{other}]\d{{3}}){{2,}})"
    for mark, other in (".,", ",.")
)
_CURRENCY = "[$€£¥₹]"
_REWRITES = (
    (rf"^(?:{_CURRENCY}\s*-|-\s*{_CURRENCY})$", "0"),  # The accounting format's zero.
    (rf"\s*{_CURRENCY}\s*|\s*%$", ""),
    (r"^true$", "1"),
    (r"^false$", "0"),
    (r"^\((.+)\)$|^(.*\d)-$", r"-\1\2"),
    (r"^[+-]?(?:inf|infinity|∞)$", "1e999"),
)


def plain_numbers(values: pa.ChunkedArray, delimiter: str | None) -> NDArray[np.float64] | None:
    """The column as floats, if a cast is all that it takes and the decimal mark is in no doubt."""
    if pa.types.is_duration(values.type):
        return np.asarray(values.to_pandas().dt.total_seconds())
    if values.type == pa.float64():
        return _floats(values)
    if pa.types.is_temporal(values.type):
        return None
    # Where decimal commas are at home, 1.234 may be a thousand and more.
    if delimiter in (";", "\t") and not _shows(values, _POINT_PROOF) and _has(values, "."):
        return None
    if is_text(values):
        with suppress(pa.ArrowInvalid):
            return _floats(values)
    # Narrow floats go through text too, so that 0.1 has the same bits as in a CSV copy.
    text = plain_text(values)
    if _shows(text, _COMMA_PROOF) and not _has(text, "."):
        text = pc.replace_substring(text, ",", ".")
    with suppress(pa.ArrowInvalid):
        return _floats(text)
    return None


def parse_numbers(
    values: pa.ChunkedArray, delimiter: str | None, evidence: Evidence
) -> NDArray[np.float64]:
    """Read any spelling. `evidence` tells which decimal mark the file uses."""
    text = plain_text(values)
    percent, filled = matches(text, ".*%"), np.asarray(text.is_valid())
    currency = pc.struct_field(pc.extract_regex(text, f"(?P<sign>{_CURRENCY})"), 0).to_pandas()
    if currency.nunique() > 1:
        other = currency.notna() & (currency != currency.mode()[0])
        refuse(other.to_numpy(), "is in another currency")
    text = rewrite(text, _REWRITES)
    point, comma = matches(text, _POINT), matches(text, _COMMA)
    refuse(filled & ~point & ~comma, "is not a number")
    if percent.any():
        refuse(filled & ~percent, "is ambiguous among percentages; give all cells a % or none")

    only_point, only_comma = point & ~comma, comma & ~point
    if only_point.any() and only_comma.any():
        rarer = min(only_comma, only_point, key=np.count_nonzero)
        refuse(rarer, "is ambiguous in a column with both decimal points and decimal commas")
    decimal_comma = bool(only_comma.any())
    if not (decimal_comma or only_point.any()) and (unsure := matches(text, ".*[.,].*")).any():
        found = evidence((_POINT_PROOF, _COMMA_PROOF))
        if len(found) != 1 and (found or delimiter == ";" or _has(text, ",")):
            refuse(unsure, "is ambiguous; write decimals with a point and no thousands separator")
        decimal_comma = found == {1}

    text = rewrite(text, [(_GROUPS[decimal_comma], ""), (",", ".")])
    if not percent.any():
        return _floats(text)
    # Shifting the exponent rounds once, where a division would round twice.
    shifted = _floats(rewrite(text, [("^[^e]*$", r"\0e-2")]))
    return np.where(matches(text, ".*e.*"), shifted / 100, shifted)


def decimal_mark(values: pa.ChunkedArray, numbers: NDArray[np.float64]) -> str | None:
    """The decimal mark by which these cells were read as these numbers, if any cell shows it."""
    for part in (values[:GLANCE], values) if is_text(values) else ():
        if (marked := matches(part, r".*\d[.,]\d.*")).any():
            row = int(marked.argmax())
            before, mark, after = re.findall(r"(.*)([.,])(\d+)", values[row].as_py())[0]
            digits = float(re.sub(r"\D", "", before + after))
            groups = len(after) == 3 and 0 < digits == abs(numbers[row])
            return str({".": ",", ",": "."}[mark] if groups else mark)
    return None


def ends_in_total(numbers: NDArray[np.float64]) -> bool:
    """Whether the last is the sum of enough others, as rounded for display, to be no chance."""
    if len(numbers) <= _FEWEST_SUMMED:
        return False
    last, others = numbers[-1], np.nan_to_num(numbers[:-1])
    if abs(last) / 2 <= np.abs(others).max() or len(np.unique(others)) < _FEWEST_SUMMED:
        return False
    return bool(np.isclose(others.sum(), last, 1e-3, 0))


def looks_like_number(text: pa.ChunkedArray) -> NDArray[np.bool_]:
    """Which cells are a number in some usual form."""
    return matches(rewrite(text, _REWRITES), f"{_POINT}|{_COMMA}")


def _shows(text: pa.ChunkedArray, proof: str) -> bool:
    """Whether one of the first cells is such a proof."""
    return bool(matches(text[:GLANCE], f" *{proof}").any())


def _has(text: pa.ChunkedArray, mark: str) -> bool:
    return bool(pc.any(pc.match_substring(text, mark)).as_py())


def _floats(values: pa.ChunkedArray) -> NDArray[np.float64]:
    return np.asarray(cast(values, pa.float64()))
