"""Distances and directions on a spherical Earth. Bearings run clockwise from north."""

import numpy as np

from skyfold.radar.segments import Floats

RADIUS = 6_371_008.8
METRES_PER_DEGREE = RADIUS * np.pi / 180


def wrap(angle: Floats, full_turn: float = 360.0) -> Floats:
    """The same angle within half a turn of zero."""
    return angle - full_turn * np.rint(angle / full_turn)


def metres_per_degree_east(lat: Floats) -> Floats:
    """The length of a degree of longitude at these latitudes."""
    metres: Floats = METRES_PER_DEGREE * np.cos(np.radians(lat))
    return metres


def length(east: Floats, north: Floats) -> Floats:
    """The lengths of displacements."""
    # Several times faster than np.hypot, whose guard against overflow metres do not need.
    return np.sqrt(east * east + north * north)


def bearing(east: Floats, north: Floats) -> Floats:
    """The compass direction of a displacement in degrees, NaN if there is none."""
    degrees = np.degrees(np.arctan2(east, north)) % 360
    return np.where((east == 0) & (north == 0), np.nan, degrees)


def cartesian(lon: Floats, lat: Floats) -> Floats:
    """Earth-centred metres, one row per place: free of seams at the poles and the date line."""
    lon, lat = np.radians(lon), np.radians(lat)
    across = RADIUS * np.cos(lat)
    return np.column_stack([across * np.cos(lon), across * np.sin(lon), RADIUS * np.sin(lat)])
