"""Simulated camera detections of radar tracks, with the errors that real cameras have."""

import numpy as np
import pandas as pd

from skyfold.demo.tracks import SITE
from skyfold.radar.earth import METRES_PER_DEGREE, bearing, length, metres_per_degree_east
from skyfold.radar.tracks import Tracks

CAMERAS = np.array([[-400, -400], [-400, 400], [400, -400], [400, 400]])
"""Metres east and north of the site."""
CAMERA_ALT = 10.0
SIGHT_M = 800
RADAR_ERROR_M = 3
DETECTIONS_PER_TRACK = 3
WRONG_CLASS = 0.05
PHANTOMS = 0.1


def simulate_detections(
    tracks: Tracks, labels: pd.Series, *, clock_s: float, pointing_deg: float, seed: int = 0
) -> pd.DataFrame:
    """Detections by the nearest camera, with the `true_track` of each (none for a phantom).

    `clock_s` and `pointing_deg` are standard deviations. Half of the variance is an offset that a
    camera keeps, which repeated looks do not average out.
    """
    rng = np.random.default_rng(seed)
    track = np.repeat(np.arange(len(tracks)), rng.poisson(DETECTIONS_PER_TRACK, len(tracks)))
    point = rng.integers(tracks.offsets[track], tracks.offsets[track + 1])
    scale = np.array([metres_per_degree_east(np.array(SITE[1])), METRES_PER_DEGREE])
    ground = (np.c_[tracks.lon[point], tracks.lat[point]] - SITE) * scale
    camera = np.linalg.norm(ground[:, None] - CAMERAS, axis=2).argmin(axis=1)
    sight = np.c_[ground - CAMERAS[camera], tracks.alt[point] - CAMERA_ALT]
    east, north, up = rng.normal(sight, RADAR_ERROR_M, sight.shape).T

    count = len(track)
    errors = rng.normal(size=(len(CAMERAS), 3))[camera] + rng.normal(size=(count, 3))
    late, across, upward = (errors * [clock_s, pointing_deg, pointing_deg] / np.sqrt(2)).T
    phantom = rng.random(count) < PHANTOMS
    guessed = phantom | (rng.random(count) < WRONG_CLASS)
    place = SITE + CAMERAS[camera] / scale
    detections = pd.DataFrame(
        {
            "camera_lon": place[:, 0],
            "camera_lat": place[:, 1],
            "camera_alt": CAMERA_ALT,
            "time": tracks.reported("start")[track] + tracks.seconds[point] + late,
            "bearing": (bearing(east, north) + across + phantom * rng.uniform(0, 360, count)) % 360,
            "elevation": (np.degrees(np.arctan2(up, length(east, north))) + upward).clip(-90, 90),
            "class": np.where(guessed, rng.choice(labels.unique(), count), labels.iloc[track]),
            "confidence": rng.beta(np.where(guessed, 3, 8), 2),
            "true_track": np.where(phantom, None, tracks.summary["id"].iloc[track]),
        }
    )
    return detections[length(east, north) <= SIGHT_M].reset_index(drop=True)
