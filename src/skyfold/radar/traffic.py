"""Traffic by hour, height and class. Detection is not corrected for range."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import shapely

from skyfold.errors import InputError
from skyfold.radar import earth
from skyfold.radar.motion import Motion
from skyfold.radar.tracks import Tracks

_HOUR = 3600
_WIDEST_RADAR_KM = 30
_OUTERMOST_SHARE = 0.005
_MOST_LINES = 5_000_000


def passages(tracks: Tracks) -> pd.DataFrame:
    """By id: each track's time, height, net distance, and where it starts and ends."""
    points = tracks.points
    ends = {
        f"{end.__name__}_{axis}": end(getattr(tracks, axis))
        for end in (points.first, points.last)
        for axis in ("lon", "lat")
    }
    km = np.nan_to_num(earth.length(*Motion(tracks).displacement)) / 1000
    return tracks.rows().assign(km=km, **ends).set_index("id")


def count_traffic(
    flown: pd.DataFrame,
    probabilities: pd.DataFrame,
    bands_m: Sequence[float],
    area_km2: float | None,
) -> pd.DataFrame:
    """A line per hour, band and class. In an hour without any track, the numbers are missing.

    Tracks that fly d km within A km² cross a line of 1 km, square to their way, d / A times.
    """
    area, unknown = area_km2 or watched_area(flown), flown["altitude"].isna().to_numpy()
    hour = (flown["time"].to_numpy() // _HOUR).astype(int)
    band = np.where(unknown, len(bands_m), np.digitize(flown["altitude"], bands_m[1:]))
    # Tracks without a height get a band without limits.
    bands_m = [*bands_m, *[np.nan] * bool(unknown.any())]
    edges = np.r_[bands_m, np.nan]
    hours, classes = np.arange(hour.min(), hour.max() + 1), list(probabilities)
    if len(hours) * len(bands_m) * len(classes) > _MOST_LINES:
        span = f"the tracks span {len(hours) // 24:,} days"
        raise InputError(f"traffic: {span}, which is over {_MOST_LINES:,} lines; is a time wrong?")
    cell, cells = (hour - hour.min()) * len(bands_m) + band, len(hours) * len(bands_m)
    hours_of, bands_of, names = (
        each.ravel() for each in np.meshgrid(hours, range(len(bands_m)), classes, indexing="ij")
    )

    def total(weights: np.ndarray) -> np.ndarray:
        sums = np.column_stack([np.bincount(cell, column, cells) for column in weights.T])
        return np.where(np.isin(hours_of, hour), sums.ravel().round(4), np.nan)

    expected = probabilities.to_numpy()
    return pd.DataFrame(
        {
            "hour": pd.to_datetime(hours_of * _HOUR, unit="s", utc=True),
            "from_m": edges[bands_of],
            "to_m": edges[bands_of + 1],
            "class": names,
            "tracks": total(expected),
            "per_km_hour": total(expected * flown[["km"]].to_numpy() / area),
            "area_km2": round(area, 3),
        }
    )


def watched_area(flown: pd.DataFrame) -> float:
    """In km²: the convex hull of the tracks' ends, without the outermost few."""
    lon, lat = (np.r_[flown[f"first_{axis}"], flown[f"last_{axis}"]] for axis in ("lon", "lat"))
    east = earth.wrap(lon - lon[0]) * earth.metres_per_degree_east(np.median(lat))
    km = np.column_stack([east, lat * earth.METRES_PER_DEGREE]) / 1000
    distance = np.hypot(*(km - np.median(km, axis=0)).T)
    reach = np.quantile(distance, 1 - _OUTERMOST_SHARE, method="higher")
    area = float(shapely.convex_hull(shapely.linestrings(km[distance <= reach])).area)
    if reach > _WIDEST_RADAR_KM or not area:
        cause = f"the tracks reach {reach:.0f} km from their middle, which is not one radar's view"
        raise InputError(f"traffic: {cause}; give 'traffic: {{area_km2: ...}}'")
    return area
