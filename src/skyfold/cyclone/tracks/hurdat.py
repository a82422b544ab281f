"""HURDAT2: for each storm a header, then a line for each fix."""

import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from skyfold.cyclone.tracks.fixes import Fix
from skyfold.cyclone.tracks.text import read_text, records, seconds, signed

_STORM = re.compile(r"[A-Z]{2}\d{6}", re.IGNORECASE)
_STORM_ABOVE_FIX = re.compile(r"[A-Za-z]{2}\d{6}\W.*[\r\n]\W*\d{8}\W+\d{1,4}\W")
_NOT_A_FIX = "not a fix like '20240702, 0600,  , HU, 14.3N,  65.9W, 145,  935'"

_Entry = list[tuple[int, list[str]]]


def is_hurdat(head: str) -> bool:
    """Whether a file that starts like this is HURDAT2."""
    return bool(_STORM_ABOVE_FIX.search(head))


def read_hurdat(path: Path) -> pd.DataFrame:
    """The fixes of a HURDAT2 file."""
    entries: list[_Entry] = []
    for line, fields in records(read_text(path)):
        if _STORM.fullmatch(fields[0]):
            entries.append([])
        if entries:
            entries[-1].append((line, fields))
    fixes: list[Fix] = []
    seen: set[str] = set()
    for entry in entries:
        line, header = entry[0]
        if (storm := header[0].upper()) in seen:
            fixes.append(Fix(storm, line, flaw=f"{storm} has a second entry; keep one"))
        seen.add(storm)
        fixes.extend(_fixes(storm, entry))
    return pd.DataFrame(fixes, columns=Fix._fields)


def _fixes(storm: str, entry: _Entry) -> Iterator[Fix]:
    (first, header), *lines = entry
    flaw = ""
    if header[2:3] != [str(len(lines))]:
        cause = f"{len(lines)} line(s) follow, but the header is '{', '.join(header[:3])}'"
        flaw = f"{cause}; is the file cut short?"
    yield Fix(storm, first, name="".join(header[1:2]), flaw=flaw)
    before = float("-inf")
    for line, fields in lines:
        try:
            fix = _fix(storm, line, fields)
        except ValueError:
            yield Fix(storm, line, flaw=_NOT_A_FIX)
            continue
        if fix.time <= before:
            fix = fix._replace(flaw="this fix is not later than the one before")
        before = fix.time
        yield fix


def _fix(storm: str, line: int, fields: list[str]) -> Fix:
    # The pressure must follow, or the wind may have lost digits at the end of a cut file.
    day, clock, _, _, lat, lon, wind, _ = fields[:8]
    if not clock:
        raise ValueError
    time = seconds(day + clock.zfill(4))  # A spreadsheet saves 0600 as 600.
    return Fix(storm, line, time, signed(lat, "NS"), signed(lon, "EW"), int(wind))
