"""Codes that stand for a missing value, such as -999: finding them, and blanking the stated."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skyfold.tables import Table
from skyfold.tables.cells import MARKERS
from skyfold.tables.codes import is_usual_code

Ranges = dict[str, list[float]]
"""The least and the greatest value of each number column in training."""

_REAL = "not "


def blank_codes(table: Table, names: Iterable[str], stated: Sequence[str] | None) -> list[str]:
    """Blank the stated codes in these columns, in any spelling. Gives a note on how many."""
    codes = [code for code in stated or () if not code.startswith(_REAL)]
    counts = {}
    for name in names if codes else ():
        text = table.text(name, blank_ok=True)
        coded = text.str.lower().isin([code.strip().lower() for code in codes]).to_numpy()
        table.blank(name, coded)
        is_number = table.kind(name) == "number"
        equal = _among(table.numbers(name) if is_number else _as_numbers(text), codes)
        table.blank(name, equal)
        counts[name] = np.count_nonzero(coded | equal)
    listed = ", ".join(f"{count} in {name}" for name, count in counts.items() if count)
    return [f"Codes read as missing: {listed}."] if listed else []


def ranges_of(table: Table, names: Iterable[str]) -> Ranges:
    """The range of each of these number columns; empty where it has no value."""
    ranges = {}
    for name in names:
        numbers = table.numbers(name)
        ends = [float(np.fmin.reduce(numbers)), float(np.fmax.reduce(numbers))]
        ranges[name] = [] if np.isnan(ends[0]) else ends
    return ranges


def refuse_codes(
    table: Table,
    names: Iterable[str],
    stated: Sequence[str] | None,
    ranges: Ranges | None = None,
    labels: pd.Series | None = None,
) -> None:
    """Name the likely codes in number columns, and among `labels`, that `stated` leaves open."""
    real = [code.removeprefix(_REAL).strip() for code in stated or () if code.startswith(_REAL)]
    found: dict[str, dict[str, int]] = {}
    for name in names:
        numbers = table.numbers(name)
        for value in _stray_codes(numbers, (ranges or {}).get(name)):
            if not _among(np.array([value]), real)[0]:
                code = f"{value:.0f}" if abs(value) < 1e10 and not value % 1 else f"{value:.7g}"
                found.setdefault(code, {})[name] = int(np.argmax(numbers == value))
    if labels is not None:
        first = labels.dropna().drop_duplicates()
        for (row, label), value in zip(first.items(), _as_numbers(first), strict=True):
            coded = is_usual_code(np.array([value]))[0] and not 0 < value < 999
            if (coded or label.lower() in MARKERS) and label not in real:
                found.setdefault(label, {})[str(labels.name)] = row
    if not found:
        return
    places = "; ".join(f"{code} in {', '.join(map(repr, at))}" for code, at in found.items())
    listed = ", ".join(map(_as_yaml, [*(stated or ()), *found]))
    advice = f"If so, blank those cells or train with 'missing: [{listed}]'"
    if stated or ranges is not None:
        advice += f". If one is a real value, list it as '{_REAL}{next(iter(found))}'"
    else:
        advice += ". If they are real values, set 'missing: []'"
        if len(found) > 1:
            advice += f"; if only one is, list it as '{_REAL}{next(reversed(found))}'"
    row = min(row for at in found.values() for row in at.values())
    raise table.error(row, f"these may be codes for a missing value: {places}. {advice}")


def _stray_codes(numbers: NDArray[np.float64], trained: list[float] | None) -> list[float]:
    """The usual codes that lie well outside the other values, here and in training."""
    usual = is_usual_code(numbers)
    codes = np.unique(numbers[usual]).tolist()
    if not codes:
        return []
    others = np.append(numbers[~usual & ~np.isnan(numbers)], trained or [])
    if not len(others):
        return [code for code in codes if not 0 < code < 9999]
    low, high = float(others.min()), float(others.max())

    def is_stray(code: float) -> bool:
        # 99 is often a real value, so it must stand out further.
        reach = (high - low) * (2 if 0 < code < 100 else 0.5)
        return code < 0 <= low or max(low - code, code - high) > max(reach, abs(code) / 10)

    return list(filter(is_stray, codes))


def _among(numbers: NDArray[np.float64], codes: Sequence[str]) -> NDArray[np.bool_]:
    found = np.zeros(len(numbers), bool)
    for code in _as_numbers(pd.Series(codes, dtype="str")):
        exact = abs(code) < 1e10 and not code % 1
        found |= np.isclose(numbers / 2, code / 2, rtol=0 if exact else 1e-6, atol=0)
    return found


def _as_numbers(text: pd.Series) -> NDArray[np.float64]:
    plain = text.str.replace("−", "-").str.replace(",", ".")
    return np.asarray(pd.to_numeric(plain, errors="coerce"), np.float64)


def _as_yaml(code: str) -> str:
    bare = code.lower() != "null" and code.lstrip("-")[:1].isalnum()
    return code if bare and "," not in code else f'"{code}"'.replace("\\", "\\\\")
