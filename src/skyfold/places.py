"""Which rows share a site and a day, and whose times are too coarse to find neighbours by."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_DAY_SECONDS = 86_400
_CELLS_PER_RADIUS = 637
"""Cells of 10 km."""
_SITE_CELLS = 5
_COARSE_STEPS = (900, 30)
"""Dates and hours are whole quarters in any time zone, and the middle of two minutes is a half."""


def site_days(rows: pd.DataFrame) -> NDArray[np.int64]:
    """A number for each UTC day of each site. A gap of about 50 km parts two sites."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import KDTree

    lon, lat = np.radians(rows.reindex(columns=["lon", "lat"]).to_numpy(float)).T
    place = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    # Rows without a position are a site of their own, at the Earth's centre.
    place[np.isnan(lon + lat)] = 0
    days = np.nan_to_num(rows["time"].to_numpy(float) // _DAY_SECONDS)
    grid = np.c_[np.floor(place * _CELLS_PER_RADIUS), days * 2 * _SITE_CELLS].astype(np.int64)
    # One number for each cell is much faster to group by than four.
    cell = pd.factorize(grid @ (2 * _CELLS_PER_RADIUS + 1) ** np.arange(4))[0]
    cells = np.empty((cell.max(initial=-1) + 1, grid.shape[1]))
    cells[cell] = grid
    pairs = KDTree(cells).query_pairs(_SITE_CELLS, output_type="ndarray").T
    links = coo_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(len(cells), len(cells)))
    return np.asarray(connected_components(links, directed=False)[1][cell], np.int64)


def coarse_times(rows: pd.DataFrame) -> NDArray[np.bool_]:
    """The rows whose time was cut to a date, an hour or a minute.

    An exact time may be round by chance. So round times count as cut only where, at one site and
    on one day, they far outnumber those on any other second.
    """
    coarse = np.zeros(len(rows), bool)
    time = rows.reindex(columns=["time"]).to_numpy(float)[:, 0].round(2)
    if not (time % min(_COARSE_STEPS) == 0).any():
        return coarse
    unit = site_days(rows)
    for step in _COARSE_STEPS:
        second = time % step
        rounded, others = (second == 0) & ~coarse, second > 0
        slots, counts = np.unique(unit[others] * step + second[others] // 1, return_counts=True)
        busiest = np.zeros(unit.max() + 1, int)
        np.maximum.at(busiest, (slots // step).astype(int), counts)
        coarse |= rounded & (np.bincount(unit, rounded) > 2 * busiest + 1)[unit]
    return coarse


def coarse_time_notes(rows: pd.DataFrame, noun: str) -> list[str]:
    """A note on the rows with `coarse_times`, if there are any."""
    if not (count := coarse_times(rows).sum()):
        return []
    cause = "have times that are only dates, hours or minutes"
    return [f"{count} of {len(rows)} {noun} {cause}, so they get no flock context."]
