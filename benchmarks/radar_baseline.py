"""The base and trajectory features one row at a time, with Shapely and pandas.

This is the plain way to compute them: the benchmarks' baseline and the tests' oracle.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

METRES_PER_DEGREE = 6_371_008.8 * np.pi / 180
SIZES = {"Small bird": 0, "Medium bird": 1, "Large bird": 2, "Flock": 3}


def features_per_row(csv_path: Path) -> pd.DataFrame:
    return pd.DataFrame([_features(row) for _, row in pd.read_csv(csv_path).iterrows()])


def _features(row: pd.Series) -> dict[str, float]:
    line = shapely.from_wkb(row["trajectory"])
    coordinates = shapely.get_coordinates(line, include_z=True, include_m=True)
    points = pd.DataFrame(coordinates, columns=["lon", "lat", "alt", "rcs"])
    points["seconds"] = json.loads(row["trajectory_time"])
    return _base(row, points["seconds"].to_numpy()) | _trajectory(points)


def _base(row: pd.Series, seconds: np.ndarray) -> dict[str, float]:
    start = pd.Timestamp(row["timestamp_start_radar_utc"])
    middle = start + (pd.Timestamp(row["timestamp_end_radar_utc"]) - start) / 2
    return {
        "airspeed": row["airspeed"],
        "min_z": row["min_z"],
        "max_z": row["max_z"],
        "duration": seconds[-1] - seconds[0],
        "size_class": SIZES.get(row["radar_bird_size"], np.nan),
        "hour": middle.hour,
        "month": middle.month,
        "daytime": float(6 <= middle.hour <= 20),
        "hour_sin": np.sin(2 * np.pi * middle.hour / 24),
        "hour_cos": np.cos(2 * np.pi * middle.hour / 24),
        "month_sin": np.sin(2 * np.pi * middle.month / 12),
        "month_cos": np.cos(2 * np.pi * middle.month / 12),
        "z_range": row["max_z"] - row["min_z"],
        "airspeed_over_height": row["airspeed"] / (row["max_z"] + 1),
    }


def _trajectory(points: pd.DataFrame) -> dict[str, float]:
    lon, lat, alt, rcs, _ = points.to_numpy().T
    smooth = points[["lon", "lat", "seconds"]].rolling(3, center=True, min_periods=1).mean()
    degrees_east, degrees_north, elapsed = np.diff(smooth.to_numpy(), axis=0).T
    east = degrees_east * METRES_PER_DEGREE * np.cos(np.radians(lat.mean()))
    north = degrees_north * METRES_PER_DEGREE
    step = np.hypot(east, north)
    direct = np.hypot(east.sum(), north.sum())
    turn = np.abs(np.diff(np.unwrap(np.arctan2(east, north))))
    curvature = turn / ((step[1:] + step[:-1]) / 2)
    speed = step / elapsed
    acceleration = np.diff(speed) / ((elapsed[1:] + elapsed[:-1]) / 2)
    climb = np.diff(alt)
    return {
        "n_points": len(points),
        "path_length": step.sum(),
        "log_path_length": np.log1p(step.sum()),
        "step_mean": step.mean(),
        "step_std": step.std(),
        "lon_range": np.ptp(lon),
        "lat_range": np.ptp(lat),
        "lon_mean": lon.mean(),
        "lat_mean": lat.mean(),
        "alt_mean": alt.mean(),
        "alt_std": alt.std(),
        "alt_change_mean": climb.mean(),
        "alt_change_min": climb.min(),
        "alt_change_std": climb.std(),
        "rcs_mean": rcs.mean(),
        "rcs_std": rcs.std(),
        "rcs_min": rcs.min(),
        "rcs_max": rcs.max(),
        "rcs_range": np.ptp(rcs),
        "turn_mean": turn.mean(),
        "turn_max": turn.max(),
        "sharp_turn_share": (turn > np.pi / 4).mean(),
        "straightness": direct / step.sum(),
        "sinuosity": step.sum() / direct,
        "heading": np.degrees(np.arctan2(east.sum(), north.sum())) % 360,
        "curvature_mean": curvature.mean(),
        "curvature_std": curvature.std(),
        "speed_mean": speed.mean(),
        "speed_std": speed.std(),
        "speed_max": speed.max(),
        "speed_cv": speed.std() / speed.mean(),
        "acceleration_mean": acceleration.mean(),
        "acceleration_std": acceleration.std(),
    }
