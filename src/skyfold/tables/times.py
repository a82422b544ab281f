"""Times as people and spreadsheets write them. Each spelling is rewritten to ISO 8601."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skyfold.tables.cells import as_text, refuse, rewrite, without_markers
from skyfold.tables.numbers import Evidence

_MONTHS = "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER"
_YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4})\b"
# Dates that can only be day-first, and only month-first.
_PROOFS = (
    r"(?:1[3-9]|2\d|3[01])[-/.](?:0?[1-9]|1[012])[-/.]\d\d(?:\d\d)?(?:[ T,].*)?",
    r"(?:0?[1-9]|1[012])[-/.](?:1[3-9]|2\d|3[01])[-/.]\d\d(?:\d\d)?(?:[ T,].*)?",
)
# RE2 numbers groups with one digit, so `\120` is group 1 followed by 20.
_REWRITES = (
    (r"^(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*\.?,? +", ""),
    (r"(\d)(?:ST|ND|RD|TH)\b", r"\1"),
    (r"(\d)(?:T|_|,? +(?:AT +)?)(\d)", r"\1 \2"),
    (r"^([A-Z]{3,9})\.? (\d\d?) (\d{4})\b", r"\2 \1 \3"),
    (r"^(\d\d?)\.?[-/ ]?([A-Z]{3,9})\.?,?[-/ ]?(\d{4}|\d\d)\b", r"\1/\2/\3"),
    (r"^(\d\d?[/.]\w+[/.])([0-6]\d)( |$)", r"\120\2\3"),
    (r"^(\d\d?[/.]\w+[/.])([7-9]\d)( |$)", r"\119\2\3"),
    (r"^(\d{4})[-/.](\d\d?)[-/.](\d\d?)\b", r"\1-\2-\3"),
    (r"^((?:19|20)\d\d)(\d\d)(\d\d) ?((?:\d\d){0,3})($|[ Z+-])", r"\1-\2-\3 \4\5"),
    (r"^(\S+ \d\d)(\d\d)(\d\d)", r"\1:\2:\3"),
    (r"^(\S+ \d\d)(\d\d)", r"\1:\2"),
    (r"^(\S+ \d\d?)($|[ APZ+-])", r"\1:00\2"),
    (r"(:\d\d),(\d)", r"\1.\2"),
    (r" ?([AP])\.?M\.?", r" \1M"),
    (r" ?\(?(?:UTC|GMT|UT)\)?$", "Z"),
    (r" ?(?:UTC|GMT)([+-])", r"\1"),
    (r" ?CET$", "+01:00"),
    (r" ?CEST$", "+02:00"),
    (r"(:[\d.]+(?: [AP]M)?) ?([+-])(\d)(:\d\d|$)", r"\1\20\3\4"),
    (r" 12(:[\d:.]+) AM", r" 0\1"),
    (r"( 12:[\d:.]+) PM", r"\1"),
    (r"( (?:0?\d|1[01]):[\d:.]+) AM", r"\1"),
    (r"( (?:1[3-9]|2[0-3]):[\d:.]+) PM", r"\1"),
    (r" 24:00(?::00)?($|[ Z+-])", r" 12:00 PM\1"),  # Twelve hours after noon.
)
_DATE = r"\d{4}-\d\d?-\d\d?(?: |Z|$)"


def parse_times(values: pa.ChunkedArray, evidence: Evidence) -> NDArray[np.float64]:
    """Read a column as seconds since 1970 UTC. `evidence` tells if the file puts the day first."""
    if is_time(values):
        return _seconds(values)
    text = as_text(values)
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid):
            return _seconds(pa.array(text).cast(pa.timestamp("us", zone)))
    text = without_markers(text)
    numeric = text.str.fullmatch(r"\d+(?:\.\d*)?(?:[eE]\+?\d+)?")
    # Some epoch numbers pass for compact dates by chance, but not most of a column.
    epoch = numeric & ~text.str.match(r"(?:19|20)\d\d(?:0\d|1[012])")
    if epoch.sum() * 2 > text.count():
        seconds = _epoch_seconds(text.where(numeric))
    else:
        seconds = _iso_seconds(_settle_order(_respell(text), evidence))
    unread = text.notna().to_numpy() & np.isnan(seconds)
    refuse(unread, "is not a time that can be read safely; write it like 2024-01-31 14:05:00")
    return seconds


def is_time(values: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_timestamp(values.type) or pa.types.is_date(values.type))


def looks_like_time(text: pd.Series) -> pd.Series:
    return _respell(text).str.match(f"(?:{_DATE}|{_YEAR_LAST})")


def _seconds(times: pa.ChunkedArray) -> NDArray[np.float64]:
    micros = times.cast(pa.timestamp("us"), safe=False).cast(pa.int64())
    return np.asarray(micros.to_numpy(zero_copy_only=False) / 1e6)


def _respell(text: pd.Series) -> pd.Series:
    text = rewrite(text.str.upper(), _REWRITES)
    if text.str.contains("/[A-Z]").any():
        text = rewrite(
            text,
            (
                (rf"^(\d\d?)/(?:{name[:3]}|{name[:4]}|{name})/(\d{{4}})", rf"\2-{number}-\1")
                for number, name in enumerate(_MONTHS.split(), 1)
            ),
        )
    return text


def _settle_order(text: pd.Series, evidence: Evidence) -> pd.Series:
    day_first, month_first = (
        rewrite(text, [(_YEAR_LAST, to)]) for to in (r"\3-\2-\1", r"\3-\1-\2")
    )
    found = {index for index, proof in enumerate(_PROOFS) if text.str.fullmatch(proof).any()}
    if not found and (unsure := text.notna() & (day_first != month_first)).any():
        found = evidence(_PROOFS)
        if len(found) != 1:
            refuse(unsure, "is ambiguous: day or month first? Write dates like 2024-01-31")
    if len(found) == 2:
        rarer = min((text.str.fullmatch(proof) for proof in _PROOFS), key=pd.Series.sum)
        refuse(rarer, "has day and month in another order than other rows; write 2024-01-31")
    return month_first if found == {1} else day_first


def _iso_seconds(text: pd.Series) -> NDArray[np.float64]:
    # Without a whole date, pandas would take `2024` for New Year's Day and `now` for now.
    iso = text.where(text.str.match(_DATE)).str.replace(" PM", "").str.strip()
    times = pd.to_datetime(iso, format="ISO8601", utc=True, errors="coerce")
    return _seconds(pa.array(times + pd.to_timedelta(12 * text.str.contains(" PM"), unit="h")))


def _epoch_seconds(text: pd.Series) -> NDArray[np.float64]:
    """Seconds, or their thousandths and so on, in whichever unit falls between 1973 and 2096."""
    numbers = pc.cast(pa.array(text), pa.float64()).to_numpy(zero_copy_only=False)
    readings = [numbers / unit for unit in (1, 1e3, 1e6, 1e9)]
    plausible = [np.where((each >= 1e8) & (each < 4e9), each, np.nan) for each in readings]
    return np.asarray(min(plausible, key=lambda each: np.isnan(each).sum()))
