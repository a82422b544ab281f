"""The 33 published features of a track's shape, speed, altitude and radar cross-section."""

import numpy as np
import pandas as pd

from skyfold.radar import earth
from skyfold.radar.motion import SmoothMotion
from skyfold.radar.segments import ratio
from skyfold.radar.tracks import Columns, Tracks

SHARP_TURN = np.radians(45)


def trajectory_features(tracks: Tracks) -> pd.DataFrame:
    """The path, turns, speed, altitude and RCS of each track."""
    return tracks.tabulate(_describe)


def _describe(tracks: Tracks) -> Columns:
    motion = SmoothMotion(tracks)
    points, steps, bends = tracks.points, motion.steps, motion.bends
    lon, lat = tracks.centre
    # Smoothing folds two points into one, which leaves no path to measure.
    path = np.where(points.counts > 2, steps.sum(motion.distance), np.nan)
    direct = earth.length(*motion.displacement)
    turn = np.abs(motion.turn)
    curvature = ratio(turn, steps.midpoints(motion.distance))
    climb = points.diff(tracks.alt)
    speed_mean, speed_std = steps.mean(motion.speed), steps.std(motion.speed)
    rcs_min, rcs_max = points.min(tracks.rcs), points.max(tracks.rcs)
    return {
        "n_points": points.counts,
        "path_length": path,
        "log_path_length": np.log1p(path),
        "step_mean": ratio(path, steps.counts),
        "step_std": np.where(np.isnan(path), np.nan, steps.std(motion.distance)),
        "lon_range": points.range(tracks.ground_metres[0]) / earth.metres_per_degree_east(lat),
        "lat_range": points.range(tracks.lat),
        "lon_mean": lon,
        "lat_mean": lat,
        "alt_mean": points.mean(tracks.alt),
        "alt_std": points.std(tracks.alt),
        "alt_change_mean": steps.mean(climb),
        "alt_change_min": steps.min(climb),
        "alt_change_std": steps.std(climb),
        "rcs_mean": points.mean(tracks.rcs),
        "rcs_std": points.std(tracks.rcs),
        "rcs_min": rcs_min,
        "rcs_max": rcs_max,
        "rcs_range": rcs_max - rcs_min,
        "turn_mean": bends.mean(turn),
        "turn_max": bends.max(turn),
        "sharp_turn_share": bends.mean(np.heaviside(turn - SHARP_TURN, 0)),
        "straightness": ratio(direct, path),
        "sinuosity": ratio(path, direct),
        "heading": earth.bearing(*motion.displacement),
        "curvature_mean": bends.mean(curvature),
        "curvature_std": bends.std(curvature),
        "speed_mean": speed_mean,
        "speed_std": speed_std,
        "speed_max": steps.max(motion.speed),
        "speed_cv": ratio(speed_std, speed_mean),
        "acceleration_mean": bends.mean(motion.acceleration),
        "acceleration_std": bends.std(motion.acceleration),
    }


PHRASES = {
    "n_points": ("Points in the track", "count"),
    "path_length": ("Length of the path", "m"),
    "log_path_length": ("Length of the path", "log(1 + m)"),
    "step_mean": ("Mean length of a step", "m"),
    "step_std": ("Variation in the length of a step", "m"),
    "lon_range": ("Extent from west to east", "degrees"),
    "lat_range": ("Extent from south to north", "degrees"),
    "lon_mean": ("Mean longitude", "degrees"),
    "lat_mean": ("Mean latitude", "degrees"),
    "alt_mean": ("Mean altitude", "m"),
    "alt_std": ("Variation in altitude", "m"),
    "alt_change_mean": ("Mean climb in a step", "m"),
    "alt_change_min": ("Least climb in a step, negative for a drop", "m"),
    "alt_change_std": ("Variation in the climb in a step", "m"),
    "rcs_mean": ("Mean radar cross-section", "dB"),
    "rcs_std": ("Variation in radar cross-section", "dB"),
    "rcs_min": ("Smallest radar cross-section", "dB"),
    "rcs_max": ("Largest radar cross-section", "dB"),
    "rcs_range": ("Largest less smallest radar cross-section", "dB"),
    "turn_mean": ("Mean turn between steps", "rad"),
    "turn_max": ("Sharpest turn between steps", "rad"),
    "sharp_turn_share": ("Turns of over 45°", "share"),
    "straightness": ("Direct distance over path length", "0 to 1"),
    "sinuosity": ("Path length over direct distance", "ratio"),
    "heading": ("Compass bearing from start to end", "degrees"),
    "curvature_mean": ("Mean curvature of the path", "rad/m"),
    "curvature_std": ("Variation in the curvature of the path", "rad/m"),
    "speed_mean": ("Mean ground speed", "m/s"),
    "speed_std": ("Variation in ground speed", "m/s"),
    "speed_max": ("Highest ground speed", "m/s"),
    "speed_cv": ("Variation in ground speed over its mean", "ratio"),
    "acceleration_mean": ("Mean acceleration", "m/s²"),
    "acceleration_std": ("Variation in acceleration", "m/s²"),
}
"""Each column in plain words, and its unit."""
