"""The table of fixes that every format ends in, and the tracks that are made of it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from skyfold.cyclone.tracks.names import is_name, name_key
from skyfold.cyclone.tracks.track import StormTrack, wrapped
from skyfold.cyclone.tracks.winds import MOST_KNOTS, NOT_KNOTS


class Fix(NamedTuple):
    """A row of the table of fixes, which also has the `file`."""

    storm: str
    line: int
    time: float = np.nan
    lat: float = np.nan
    lon: float = np.nan
    wind: float = np.nan
    name: str = ""
    code: str = ""
    flaw: str = ""
    wind_flaw: str = ""


def mark(fixes: pd.DataFrame, kind: str, faulty: ArrayLike, cause: Callable[[int], str]) -> None:
    """Give each storm's first faulty row a `flaw` or a `wind_flaw`, unless it has one."""
    rows = np.flatnonzero(faulty)
    rows = rows[(fixes[kind].iloc[rows] == "").to_numpy()]
    rows = rows[~fixes["storm"].iloc[rows].duplicated().to_numpy()]
    if len(rows):
        fixes.loc[fixes.index[rows], kind] = [cause(row) for row in rows]


def tracks_of(fixes: pd.DataFrame) -> list[StormTrack]:
    """A track for each storm, in the order of the files."""
    spelling, names = pd.factorize(fixes["storm"])
    number = pd.factorize(names.map(name_key))[0][spelling]
    fixes = fixes.assign(number=number, wind=fixes["wind"].where(fixes["wind"] > 0))
    fixes = fixes.sort_values(["number", "time"], ignore_index=True)
    _check_ranges(fixes)
    fixes["lon"] = wrapped(fixes["lon"].to_numpy())
    _check_repeats(fixes)
    flaws, wind_flaws = _first(fixes, "flaw"), _first(fixes, "wind_flaw")
    aliases = _aliases(fixes)
    storms = fixes.drop_duplicates("number")["storm"]
    marks = fixes.reindex(columns=["own_table", "converted"]).eq(True).groupby(fixes["number"])
    is_own, converted = marks.all()["own_table"].tolist(), marks.any()["converted"].tolist()
    fixes.loc[fixes["number"].isin(wind_flaws), "wind"] = np.nan
    merged = fixes.groupby(["number", "time"])[["lat", "lon", "wind"]].first().reset_index()
    ends = merged["number"].searchsorted(np.arange(len(storms) + 1))
    times, lats, lons, winds = (merged[name].to_numpy(float) for name in merged.columns[1:])
    return [
        StormTrack(
            storm,
            *(times[own], lats[own], lons[own], winds[own]),
            *(tuple(aliases.get(index, ())), flaws.get(index), wind_flaws.get(index)),
            is_official=not is_own[index],
            converted=converted[index],
        )
        for index, (storm, own) in enumerate(zip(storms, map(slice, ends, ends[1:]), strict=True))
    ]


def _check_ranges(fixes: pd.DataFrame) -> None:
    lats, lons, winds = (fixes[name].to_numpy() for name in ("lat", "lon", "wind"))
    mark(
        fixes,
        "flaw",
        (np.abs(lats) > 90) | (np.abs(lons) > 360),
        lambda row: f"latitude {lats[row]:g}, longitude {lons[row]:g} is no place in degrees",
    )
    mark(fixes, "wind_flaw", winds > MOST_KNOTS, lambda _: f"this wind {NOT_KNOTS}")


def _check_repeats(fixes: pd.DataFrame) -> None:
    """A time may come twice, as in a b-deck or in overlapping files, if the fixes agree."""
    steps = fixes[["number", "time", "lat", "lon", "wind"]].diff().abs()
    repeated = (steps["number"] == 0) & (steps["time"] == 0)

    def cause(row: int) -> str:
        other = f"line {fixes['line'][row - 1]} of {fixes['file'][row - 1]}"
        return f"{fixes['storm'][row]} has another fix for this time, in {other}; keep one"

    mark(fixes, "flaw", repeated & ((steps["lat"] > 0.01) | (steps["lon"] > 0.01)), cause)
    mark(fixes, "wind_flaw", repeated & (steps["wind"] > 0.01), cause)


def _first(fixes: pd.DataFrame, kind: str) -> dict[int, str]:
    faulty = fixes[fixes[kind] != ""].sort_values("line").drop_duplicates("number")
    rows = faulty[["number", "file", "line", kind]].to_numpy()
    return {number: f"{file}, line {line}: {cause}" for number, file, line, cause in rows}


def _aliases(fixes: pd.DataFrame) -> dict[int, list[str]]:
    aliases: dict[int, list[str]] = {}
    for number, name, code in fixes[["number", "name", "code"]].drop_duplicates().to_numpy():
        # IBTrACS joins the names of a renamed storm with a colon.
        aliases.setdefault(number, []).extend(filter(is_name, [*name.split(":"), code]))
    return aliases
