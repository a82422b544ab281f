"""Tracks as a network sees them: the bytes of a float32 array with one row per step."""

import numpy as np
import pandas as pd

from skyfold.radar.motion import Motion
from skyfold.radar.tracks import Tracks

CHANNELS = ("east", "north", "up", "seconds", "speed", "rcs")
MOST_STEPS = 128


def sequence_features(tracks: Tracks) -> pd.DataFrame:
    """Each track's steps, as the bytes that a network reads."""
    tracks = tracks.one_plot_per_scan()
    motion = Motion(tracks)
    moves = (motion.east, motion.north, motion.change(tracks.alt), motion.seconds)
    channels = np.column_stack([*moves, motion.speed, tracks.points.midpoints(tracks.rcs)])
    ends = np.cumsum((np.diff(tracks.offsets) - 1).clip(0))
    steps = np.split(channels.astype(np.float32), ends)[:-1]
    return pd.DataFrame({"track_steps": [each[:MOST_STEPS].tobytes() for each in steps]})


PHRASES = {
    "track_steps": ("The track's steps", "sequence"),
    "track_cnn_{number}": (
        "Pattern {number} that a network learned from the tracks' steps",
        "score",
    ),
}
"""Each column in plain words, and its unit."""
