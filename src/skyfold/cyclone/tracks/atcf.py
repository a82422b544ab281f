"""ATCF b-decks: no header, and a line for each time and wind radius."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.cyclone.tracks.fixes import Fix
from skyfold.cyclone.tracks.text import read_text, records, seconds, signed
from skyfold.errors import InputError

_START = re.compile(r"(?:^|[\r\n])\W*[A-Za-z]{2}\W+\d\d?\W+\d{10}\W+(?:\d+\W+)?[A-Za-z]\w{2,3}\W")
_STORM = re.compile(r"[A-Z]{2}\d\d")
_NAME_FIELD = 27
_NOT_A_FIX = "not a fix like 'AL, 14, 2018101012,   , BEST,   0, 290N,  863W, 125,  934'"
_NUMBER_REUSED_SECONDS = 10 * 86_400


def is_atcf(head: str) -> bool:
    """Whether a file that starts like this is a b-deck."""
    return bool(_START.search(head))


def read_atcf(path: Path) -> pd.DataFrame:
    """The fixes of a b-deck."""
    text = read_text(path)
    found: list[Fix] = []
    for line, fields in records(text):
        basin, number, _, _, technique, *_ = [*fields, "", "", "", ""]
        storm = basin.upper() + number.zfill(2)
        if not _STORM.fullmatch(storm):
            if found and not basin.startswith("#"):
                found.append(Fix(found[-1].storm, line, flaw=_NOT_A_FIX))
        elif technique.upper() == "BEST" or not re.fullmatch(r"[A-Za-z]\w{2,3}", technique):
            # Old decks end at the wind, but in the file's last line it may have lost digits.
            cut = len(fields) < 10 and line == len(text.splitlines()) and text[-1] not in "\r\n"
            found.append(Fix(storm, line, flaw=_NOT_A_FIX) if cut else _fix(storm, line, fields))
    fixes = pd.DataFrame(found, columns=Fix._fields)
    if fixes["time"].isna().all():
        raise InputError(f"{path}: has no BEST fix; give the b-deck, not an a-deck of forecasts")
    return fixes.assign(storm=fixes["storm"] + _seasons(fixes, path))


def _fix(storm: str, line: int, fields: list[str]) -> Fix:
    try:
        _, _, hour, minutes, _, _, lat, lon, wind = fields[:9]
        if "." in lat + lon:
            raise ValueError
        place = signed(lat, "NS") / 10, signed(lon, "EW") / 10
        name = "".join(fields[_NAME_FIELD : _NAME_FIELD + 1])
        return Fix(storm, line, seconds(hour + minutes.zfill(2)), *place, int(wind or 0), name)
    except ValueError:
        return Fix(storm, line, flaw=_NOT_A_FIX)


def _seasons(fixes: pd.DataFrame, path: Path) -> pd.Series:
    """The year in each fix's storm id, which the lines do not give."""
    storms = fixes["storm"]
    times = fixes["time"].groupby(storms).ffill().bfill().ffill()
    # Decks that were joined into one file use a number again in another season.
    ordered = times.sort_values()
    run = (ordered.groupby(storms).diff() > _NUMBER_REUSED_SECONDS).groupby(storms).cumsum()
    start = pd.to_datetime(times.groupby([storms, run]).transform("min"), unit="s").dt
    # The southern season starts in July, and is named for the year in which it ends.
    years = start.year + (storms.str.startswith("SH") & (start.month >= 7))
    if named := re.match(r"B([A-Z]{2}\d\d)(\d{4})\b", path.name.upper()):
        year = int(named[2])
        years = years.mask((storms == named[1]) & (np.abs(years - year) <= 1), year)
    return years.astype(str)
