"""How a bird flies and reflects, without the calendar or the place.

Rates divide by the time that really passed, means and shares are weighted by it, and what compares
one scan with the next skips missed scans. Features with long tails are logarithms.
"""

from functools import partial

import numpy as np
import pandas as pd

from skyfold.radar import earth
from skyfold.radar.motion import Motion, SteadyMotion
from skyfold.radar.segments import Floats, ratio
from skyfold.radar.tracks import Columns, Tracks

SLOW_SPEED = 10.0
LEVEL_RATE = 0.5
"""Metres per second up or down that still count as level flight."""
CIRCLING_RATE = np.radians(10)
MISSED_SCAN = 1.5
"""A step that takes this many times the time between scans has missed a scan."""
REFERENCE_RANGE = 1000.0
NEAREST_RANGE = 50.0


def flight_features(tracks: Tracks, site: tuple[float, float] | None = None) -> pd.DataFrame:
    """`site` is the radar's longitude and latitude. Without it, the two range columns are NaN."""
    table = tracks.tabulate(partial(_describe, site=site))
    table["flight_size"] = tracks.summary["radar_bird_size"].astype("str").str.lower().array
    return table


def _describe(tracks: Tracks, site: tuple[float, float] | None) -> Columns:
    raw, smooth = Motion(tracks), SteadyMotion(tracks)
    columns = {
        **_speed(tracks, raw, smooth),
        **_turning(raw, smooth),
        **_height(tracks, raw, smooth),
        **_echo(tracks, raw),
        **_range(tracks, site),
    }
    return {f"flight_{name}": values for name, values in columns.items()}


def _speed(tracks: Tracks, raw: Motion, smooth: Motion) -> Columns:
    steps, bends = raw.steps, raw.bends
    duration = steps.sum(raw.seconds)
    speed = ratio(steps.sum(raw.distance), duration)
    slowest, median, fastest = steps.quantiles(smooth.speed, [0.1, 0.5, 0.9])
    east, north = raw.displacement
    return {
        "airspeed": tracks.reported("airspeed"),
        "log_duration": np.log1p(duration),
        "log_path": np.log1p(speed * duration),
        "speed": speed,
        "speed_p10": slowest,
        "speed_median": median,
        "speed_p90": fastest,
        "speed_cv": ratio(steps.std(smooth.speed), speed),
        "slow_share": steps.mean(np.heaviside(SLOW_SPEED - raw.speed, 0), raw.seconds),
        "log_acceleration": np.log1p(bends.mean(np.abs(raw.acceleration), raw.bend_seconds)),
        "velocity_east": ratio(east, duration),
        "velocity_north": ratio(north, duration),
    }


def _turning(raw: Motion, smooth: Motion) -> Columns:
    steps, bends = smooth.steps, smooth.bends
    rate = np.abs(smooth.turn_rate)
    median, sharpest = bends.quantiles(rate, [0.5, 0.9])
    straightness = ratio(earth.length(*smooth.displacement), steps.sum(smooth.distance))
    turn = smooth.turn
    return {
        "straightness": straightness,
        "log_detour": np.log(1.001 - straightness),
        "turn_rate": bends.mean(rate, smooth.bend_seconds),
        "log_turn_rate_median": np.log(median + 0.01),
        "log_turn_rate_p90": np.log(sharpest + 0.01),
        "log_wobble": np.log(bends.mean(np.abs(raw.turn_rate), raw.bend_seconds) + 0.01),
        "net_turn_rate": np.abs(bends.mean(smooth.turn_rate, smooth.bend_seconds)),
        "turn_persistence": bends.pairs.mean(np.sign(bends.earlier(turn) * bends.later(turn))),
    }


def _height(tracks: Tracks, raw: Motion, smooth: Motion) -> Columns:
    points, steps, bends = tracks.points, raw.steps, raw.bends
    low, median, high = points.quantiles(tracks.alt, [0.1, 0.5, 0.9])
    climb = smooth.climb
    circling = np.heaviside(np.abs(smooth.turn_rate) - CIRCLING_RATE, 0)
    rising = steps.midpoints(climb) > LEVEL_RATE
    return {
        "altitude": steps.mean(points.midpoints(tracks.alt), raw.seconds),
        "log_altitude_p10": _log_height(low),
        "log_altitude_median": _log_height(median),
        "log_altitude_p90": _log_height(high),
        "log_altitude_spread": _log_height(high - low),
        "net_climb": steps.mean(raw.climb, raw.seconds),
        "log_vertical_speed": np.log1p(steps.mean(np.abs(climb), smooth.seconds)),
        "log_vertical_jitter": np.log1p(bends.mean(np.abs(steps.diff(raw.climb)))),
        "climb_share": steps.mean(np.heaviside(climb - LEVEL_RATE, 0), smooth.seconds),
        "descent_share": steps.mean(np.heaviside(-climb - LEVEL_RATE, 0), smooth.seconds),
        "circling_share": bends.mean(circling, smooth.bend_seconds),
        "soaring_share": bends.mean(circling * rising, smooth.bend_seconds),
    }


def _log_height(metres: Floats) -> Floats:
    return np.log(np.maximum(metres + 10, 10))


def _echo(tracks: Tracks, raw: Motion) -> Columns:
    points, steps, rcs = tracks.points, raw.steps, tracks.rcs
    p10, p25, median, p75, p90 = points.quantiles(rcs, [0.1, 0.25, 0.5, 0.75, 0.9])
    score = points.standardised(rcs)
    scans = raw.seconds / steps.spread(raw.scan_seconds)
    next_scan = np.where(scans < MISSED_SCAN, 1.0, np.nan)
    return {
        "rcs_mean": points.mean(rcs),
        "rcs_p10": p10,
        "rcs_median": median,
        "rcs_p90": p90,
        "rcs_max": points.max(rcs),
        "rcs_std": points.std(rcs),
        "rcs_iqr": p75 - p25,
        "rcs_skewness": points.mean(score * score * score),
        "rcs_drift": points.std(points.smooth(rcs)),
        "rcs_flicker": steps.mean(np.abs(points.diff(rcs)) * next_scan),
        "rcs_autocorrelation": steps.mean(points.earlier(score) * points.later(score) * next_scan),
        "rcs_altitude_correlation": points.mean(score * points.standardised(tracks.alt)),
        "missed_share": 1 - ratio(steps.counts, steps.sum(np.maximum(np.rint(scans), 1))),
    }


def _range(tracks: Tracks, site: tuple[float, float] | None) -> Columns:
    """Only strong echoes are seen far away: the weakest one rises by 40 dB per tenfold range."""
    lon, lat = site or (np.nan, np.nan)
    east = earth.wrap(tracks.lon - lon) * earth.metres_per_degree_east(np.array(lat))
    ground = earth.length(east, (tracks.lat - lat) * earth.METRES_PER_DEGREE)
    slant = np.maximum(earth.length(ground, tracks.alt), NEAREST_RANGE)
    decades = tracks.points.mean(np.log10(slant / REFERENCE_RANGE))
    return {
        "log_range": decades,
        "rcs_range_corrected": tracks.points.mean(tracks.rcs) - 40 * decades,
    }
