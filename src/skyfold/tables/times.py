"""Times as people and spreadsheets write them: a date, a clock and a zone, each read by pandas."""

import calendar
from collections.abc import Sequence
from contextlib import suppress
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skyfold.tables.cells import (
    Evidence,
    as_text,
    cast,
    is_text,
    matches,
    plain_text,
    refuse,
    rewrite,
)

_MONTH_NAMES = "|".join([*calendar.month_name[1:], *calendar.month_abbr[1:], "Sept"]).lower()
_MONTH = rf"(?:{_MONTH_NAMES})\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?[/.]\d\d?[/.]\d\d"
    rf"|{_DAY}\.?[-/ ]?{_MONTH},?[-/ ]?\d\d(?:\d\d)?|{_MONTH} {_DAY},? +\d{{4}}"
)
_COMPACT_DATE = r"^((?:19|20)\d\d)(\d\d)(\d\d)[t_ ]?((?:\d\d){0,3}(?:$|[ :z+-]))"
_TIME = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
    rf"(?P<date>{_DATE})"
    r"(?:(?:[t_]|,? +(?:at +)?)(?P<clock>\d[\d:.,]*(?: ?[ap]\.?m\.?)?)| |z?$)"
    r"(?P<zone>[^\d].*)?"
)

# How each part is tidied, and the formats that it may then have.
_DATE_RULES = (
    (r"(\d)(?:st|nd|rd|th)", r"\1"),
    (r"sept\b", "sep"),
    (r"\W*([a-z]+)\W*|\W+", r" \1 "),
    (r"^ | $|( ) ", r"\1"),
)
_DATES = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y", "%d %B %y")
_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")
_CLOCK_RULES = (
    (r"^$", "0"),
    (r"^(\d\d)(\d\d)(\d\d)", r"\1:\2:\3"),
    (r"^(\d\d)(\d\d)", r"\1:\2"),
    (r" ?([ap])\.?m\.?", r" \1m"),
    (r",", "."),
    (r"^00?\b(.* [ap]m)", r"12\1"),
    (r"^((?:1[3-9]|2[0-3])\b.*) pm", r"\1"),
    (r"^24(?::00){0,2}$", "2 0"),
)
_CLOCKS = (
    *(f"%H{rest}" for rest in (":%M:%S", ":%M", ":%M:%S.%f", "")),
    *(f"%I{rest} %p" for rest in (":%M:%S", ":%M", ":%M:%S.%f", "")),
    "%d %H",  # 24:00, as the start of the second day.
)
_ZONE_RULES = (
    # A space after the sign stays, and is refused: `14:00 - 15:00` is a period.
    (r"^ +|\(?(?:utc|gmt|ut)\)? *|\)$", ""),
    (r"^z?$", "+00"),
    (r"^cet$", "+01"),
    (r"^cest$", "+02"),
    (r"^([+-])(\d(?::|$))", r"\10\2"),  # RE2 numbers groups with one digit.
    (r"^[+-]\d\d$", r"\0:00"),
)
# Dates that can only be day-first, and only month-first.
_PROOFS = (
    r"(?:1[3-9]|2\d|3[01])[-/.](?:0?[1-9]|1[012])[-/.]\d\d(?:\d\d)?(?:[ T,].*)?",
    r"(?:0?[1-9]|1[012])[-/.](?:1[3-9]|2\d|3[01])[-/.]\d\d(?:\d\d)?(?:[ T,].*)?",
)
ORDERS = ("day first", "month first")
_STRPTIME_START = np.datetime64("1900-01-01")


def plain_times(values: pa.ChunkedArray) -> NDArray[np.float64] | None:
    """The column as seconds since 1970 UTC, if it is stored as times or is all ISO 8601."""
    if pa.types.is_timestamp(values.type) or pa.types.is_date(values.type):
        return _seconds(values.cast(pa.timestamp("us"), safe=False).to_numpy())
    if is_text(values):
        text = as_text(values)
        for unit, zone in product(("us", "ns"), (None, "UTC")):
            with suppress(pa.ArrowInvalid):
                return plain_times(cast(text, pa.timestamp(unit, zone)))
    return None


def parse_times(values: pa.ChunkedArray, evidence: Evidence) -> NDArray[np.float64]:
    """Read any spelling. `evidence` tells if the file puts the day first."""
    # From 2001 to 2030 no epoch number passes for a compact date, so a cast is enough.
    if is_text(values) or values.type in (pa.float64(), pa.int64()):
        with suppress(pa.ArrowInvalid):
            numbers = np.asarray(cast(values, pa.float64()))
            for unit in (1, 1e3, 1e6, 1e9):
                if (
                    1e9 * unit <= numbers.min(initial=np.inf)
                    and numbers.max(initial=0) < 1.9e9 * unit
                ):
                    return np.asarray(numbers / unit)
    text = plain_text(values)
    filled, numeric = np.asarray(text.is_valid()), matches(text, r"\d+(?:\.\d*)?(?:e\+?\d+)?")
    # Some epoch numbers pass for compact dates by chance, but not most of a column.
    epoch = numeric & ~matches(text, r"(?:19|20)\d\d(?:0\d|1[012]).*")
    if epoch.sum() * 2 > filled.sum():
        seconds = _epoch_seconds(pc.if_else(numeric, text, None))
    else:
        date, clock, zone = _parts(text).flatten()
        since_midnight = _read(clock, _CLOCK_RULES, _CLOCKS) - _STRPTIME_START
        to_utc = _read(zone, _ZONE_RULES, ["%z"]) - _STRPTIME_START
        # In `20240131-01`, the end is no offset.
        to_utc[matches(clock, "") & matches(zone, r".*\d.*")] = np.timedelta64("NaT")
        seconds = _seconds(_days(date, evidence) + since_midnight + to_utc)
    cause = "is not a time that can be read safely; write it like 2024-01-31 14:05:00"
    refuse(filled & np.isnan(seconds), cause)
    return seconds


def date_order(values: pa.ChunkedArray, evidence: Evidence) -> str | None:
    """Which of `ORDERS` the column's dates have, if they end in the year."""
    if not is_text(values) or not matches(values, r".*\b\d\d?[-/.]\d\d?[-/.]\d\d.*").any():
        return None
    found = evidence(_PROOFS)
    return ORDERS[min(found)] if len(found) == 1 else None


def looks_like_time(text: pa.ChunkedArray) -> NDArray[np.bool_]:
    """Which cells are a date or time in some usual form."""
    return np.asarray(_parts(text).is_valid())


def _parts(text: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.extract_regex(rewrite(text, [(_COMPACT_DATE, r"\1-\2-\3 \4")]), f"^{_TIME}$")


def _days(date: pa.ChunkedArray, evidence: Evidence) -> NDArray[np.datetime64]:
    day_first, month_first = (
        _read(date, _DATE_RULES, [*order, *_DATES]) for order in (_DAY_FIRST, _MONTH_FIRST)
    )
    proofs = [matches(date, proof) for proof in _PROOFS]
    found = {index for index, proof in enumerate(proofs) if proof.any()}
    if len(found) == 2:
        rarer = min(proofs, key=np.count_nonzero)
        refuse(rarer, "has day and month in another order than other rows; write 2024-01-31")
    if not found and (unsure := ~np.isnat(day_first) & (day_first != month_first)).any():
        found = evidence(_PROOFS)
        if len(found) != 1:
            refuse(unsure, "is ambiguous: day or month first? Write dates like 2024-01-31")
    return month_first if found == {1} else day_first


def _read(
    part: pa.ChunkedArray, rules: Sequence[tuple[str, str]], formats: Sequence[str]
) -> NDArray[np.datetime64]:
    """Each distinct value under the first format that fits it, or NaT."""
    distinct = part.unique()
    text = np.asarray(rewrite(distinct, rules))
    times = np.full(len(text), "NaT", "datetime64[us]")
    for form in formats:
        if (unread := np.isnat(times)).any():
            read = pd.to_datetime(text[unread], format=form, utc=True, errors="coerce")
            times[unread] = read.tz_localize(None)
    return np.asarray(times[pc.index_in(part, distinct).to_numpy()])


def _seconds(times: NDArray[np.datetime64]) -> NDArray[np.float64]:
    return np.asarray((times - np.datetime64(0, "us")) / np.timedelta64(1, "s"))


def _epoch_seconds(text: pa.ChunkedArray) -> NDArray[np.float64]:
    """Seconds, or their thousandths and so on, in whichever unit falls between 1973 and 2096."""
    readings = [np.asarray(text.cast(pa.float64())) / unit for unit in (1, 1e3, 1e6, 1e9)]
    plausible = [np.where((each >= 1e8) & (each < 4e9), each, np.nan) for each in readings]
    return np.asarray(min(plausible, key=lambda each: np.isnan(each).sum()))
