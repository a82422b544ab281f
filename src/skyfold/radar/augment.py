"""Perturbed copies of tracks, to enlarge the training side of a fold."""

from dataclasses import replace

import numpy as np
import xxhash

from skyfold.radar import earth
from skyfold.radar.tracks import Tracks

NOISE = np.array([3.0, 3.0, 2.0, 0.3])
"""Standard deviations at full jitter: metres east, north and up, and dB of RCS."""


def augment(
    tracks: Tracks, *, copy: int, jitter: float = 1.0, rotate: bool = True, time_warp: float = 0.05
) -> Tracks:
    """One copy of every track, drawn from its id and `copy` alone.

    A track is turned about its centre, in metres, and its clock is stretched by a factor within
    `1 ± time_warp`. Airspeed and the altitude limits follow; the middle keeps its time.
    """
    points, spread = tracks.points, tracks.points.spread
    draws, noise = np.empty((len(tracks), 2)), np.empty((len(tracks.lon), len(NOISE)))
    bounds = zip(tracks.summary["id"], tracks.offsets[:-1], tracks.offsets[1:], strict=True)
    for draw, (track_id, start, stop) in zip(draws, bounds, strict=True):
        rng = np.random.default_rng(xxhash.xxh3_64_intdigest(f"{copy}:{track_id}".encode()))
        rng.random(out=draw)
        rng.standard_normal(out=noise[start:stop])
    noise *= jitter * NOISE
    angle = 2 * np.pi * draws[:, 0] * rotate
    stretch = 1 + time_warp * (2 * draws[:, 1] - 1)

    (lon, lat), (east, north) = tracks.centre, tracks.ground_metres
    cos, sin = spread(np.cos(angle)), spread(np.sin(angle))
    east, north = east * cos - north * sin + noise[:, 0], east * sin + north * cos + noise[:, 1]
    alt = tracks.alt + noise[:, 2]
    longer = (tracks.reported("end") - tracks.reported("start")) * (stretch - 1)
    return replace(
        tracks,
        lon=earth.wrap(spread(lon) + east / spread(earth.metres_per_degree_east(lat))),
        lat=spread(lat) + north / earth.METRES_PER_DEGREE,
        alt=alt,
        rcs=tracks.rcs + noise[:, 3],
        seconds=tracks.seconds * spread(stretch),
        summary=tracks.summary.assign(
            start=tracks.reported("start") - longer / 2,
            end=tracks.reported("end") + longer / 2,
            airspeed=tracks.reported("airspeed") / stretch,
            min_z=tracks.reported("min_z") + (points.min(alt) - points.min(tracks.alt)),
            max_z=tracks.reported("max_z") + (points.max(alt) - points.max(tracks.alt)),
        ),
    )
