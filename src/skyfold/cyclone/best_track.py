"""Winds from a HURDAT2 best track. They serve scoring only, and never reach a model."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skyfold.errors import InputError
from skyfold.tables.source import file_faults_named

_DAY_SECONDS = 86_400
_STORM = re.compile(r"[A-Z]{2}\d{6}", re.IGNORECASE)
_STORM_ABOVE_FIX = re.compile(rb"[A-Za-z]{2}\d{6}\W.*[\r\n]\W*\d{8}\W+\d{1,4}\W")


@dataclass(frozen=True)
class BestTrack:
    """One storm's fixes, in seconds since 1970 UTC and knots."""

    times: NDArray[np.float64]
    winds: NDArray[np.float64]

    def interpolated(self, times: NDArray[np.float64]) -> NDArray[np.float64]:
        """Linear between fixes; NaN before the first and after the last."""
        if not len(self.times):
            return np.full(len(times), np.nan)
        return np.asarray(np.interp(times, self.times, self.winds, left=np.nan, right=np.nan))

    def daily_maximum(self, times: NDArray[np.float64]) -> NDArray[np.float64]:
        """The strongest fix of each time's UTC day; NaN on a day without one."""
        strongest = pd.Series(self.winds).groupby(self.times // _DAY_SECONDS).max()
        return np.asarray(strongest.reindex(times // _DAY_SECONDS))


def storm_code(storm: str) -> str:
    """HURDAT2's `AL022024` for a frame's `2024al02`."""
    return re.sub(r"^(\d{4})([A-Z]{2}\d\d)$", r"\2\1", storm.upper())


def is_best_track(path: Path) -> bool:
    with file_faults_named(path), path.open("rb") as file:
        return bool(_STORM_ABOVE_FIX.search(file.read(4096)))


def read_best_tracks(path: Path, storms: Collection[str]) -> dict[str, BestTrack]:
    """Those of `storms` that the file has. A flaw in another storm's entry does no harm."""
    with file_faults_named(path):
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    entries: dict[str, dict[int, list[str]]] = {}
    entry: dict[int, list[str]] = {}
    for line, content in enumerate(text.splitlines(), 1):
        fields = [field.strip(' "\x1a') for field in re.split("[,;\t]", content)]
        if _STORM.fullmatch(fields[0]):
            code, entry = fields[0].upper(), {}
            if code in entries:
                raise InputError(f"{path}, line {line}: {code} has a second entry; keep one")
            if code in storms:
                entries[code] = entry
        if any(fields):
            entry[line] = fields
    return {code: _track(path, entry) for code, entry in entries.items()}


def _track(path: Path, entry: dict[int, list[str]]) -> BestTrack:
    (first, header), *fixes = entry.items()
    if header[2:3] != [str(len(fixes))]:
        cause = f"{len(fixes)} line(s) follow, but the header is '{', '.join(header[:3])}'"
        raise InputError(f"{path}, line {first}: {cause}; is the file cut short?")
    times: list[float] = []
    winds: list[float] = []
    for line, fields in fixes:
        try:
            time, wind = _fix(fields)
        except ValueError:
            example = "20240702, 0600,  , HU, 14.3N,  65.9W, 145,  935"
            raise InputError(f"{path}, line {line}: not a fix like '{example}'") from None
        if times and time <= times[-1]:
            raise InputError(f"{path}, line {line}: this fix is not later than the one before")
        if wind >= 0:  # An unknown wind is -99.
            times.append(time)
            winds.append(wind)
    return BestTrack(np.array(times, float), np.array(winds, float))


def _fix(fields: list[str]) -> tuple[float, int]:
    # The pressure must follow, or the wind may have lost digits at the end of a cut file.
    day, clock, _, _, _, longitude, wind, _ = fields[:8]
    if len(day) != 8 or not clock or not longitude.upper().endswith(("E", "W")):
        raise ValueError
    # A spreadsheet saves 0600 as 600.
    when = datetime.strptime(day + clock.zfill(4), "%Y%m%d%H%M").replace(tzinfo=UTC)
    return when.timestamp(), int(wind)
