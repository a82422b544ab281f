"""How much danger a flight is in, whatever the bird: time at rotor height, and near turbines."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.radar.earth import cartesian
from skyfold.radar.policy import Policy
from skyfold.radar.segments import Floats, Integers, ratio
from skyfold.radar.site_files import read_turbines
from skyfold.radar.tracks import Tracks

RADAR_REACH_M = 100_000


def measure_exposure(tracks: Tracks, policy: Policy) -> pd.DataFrame:
    """By track id: `start`, `end`, `rotor_seconds`, any `turbine` and `distance_m`, `exposure`."""
    points = tracks.points
    # An unknown height may be the rotor's.
    middle = (policy.rotor_low_m + policy.rotor_high_m) / 2
    tracks = replace(tracks, alt=np.where(np.isnan(tracks.alt), middle, tracks.alt))
    steps = _share_at_rotor_height(tracks, policy) * points.diff(tracks.seconds)
    # A track of one point has no duration, and is taken to last: a guess on the safe side.
    inside = (tracks.alt >= policy.rotor_low_m) & (tracks.alt <= policy.rotor_high_m)
    lone = points.mean(inside) * policy.full_exposure_s
    seconds = np.where(points.counts > 1, points.pairs.sum(steps), lone)
    found = tracks.summary.set_index("id")[["start", "end"]].assign(rotor_seconds=seconds)
    exposure = np.minimum(seconds / policy.full_exposure_s, 1)
    if policy.turbines:
        inside[points.has_next] |= steps > 0
        inside[points.has_previous] |= steps > 0
        counted = inside | (points.spread(seconds) == 0)
        names, metres = _closest_approach(tracks, np.flatnonzero(counted), Path(policy.turbines))
        found = found.assign(turbine=names, distance_m=metres)
        exposure *= np.interp(metres, [policy.near_m, policy.far_m], [1, 0])
    return found.assign(exposure=exposure)


def _share_at_rotor_height(tracks: Tracks, policy: Policy) -> Floats:
    """Of each step between two points, taken as a straight line."""
    within = tracks.alt.clip(policy.rotor_low_m, policy.rotor_high_m)
    share = ratio(tracks.points.diff(within), tracks.points.diff(tracks.alt))
    return np.where(np.isnan(share), tracks.points.earlier(within - tracks.alt) == 0, np.abs(share))


def _closest_approach(tracks: Tracks, counted: Integers, path: Path) -> tuple[list[str], Floats]:
    """The nearest turbine to the counted points of each track, and its distance over the ground."""
    from scipy.spatial import KDTree

    turbines = read_turbines(path)
    places = cartesian(turbines["lon"].to_numpy(), turbines["lat"].to_numpy())
    metres, nearest = KDTree(places).query(cartesian(tracks.lon[counted], tracks.lat[counted]))
    # Misplaced turbines would make every bird look safe.
    if metres.min() > RADAR_REACH_M:
        cause = f"no turbine is within {metres.min() / 1000:.0f} km of a track"
        raise InputError(f"{path}: {cause}; is it another site, or are 'lon' and 'lat' swapped?")
    owners = np.searchsorted(tracks.offsets, counted, side="right")
    closest = pd.Series(metres).groupby(owners).idxmin().to_numpy()
    return turbines["turbine"].iloc[nearest[closest]].tolist(), metres[closest]
