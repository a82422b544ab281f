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


PHRASES = {
    "flight_airspeed": ("Airspeed that the radar reports", "m/s"),
    "flight_log_duration": ("Duration of the track", "log(1 + s)"),
    "flight_log_path": ("Length of the path", "log(1 + m)"),
    "flight_speed": ("Mean ground speed", "m/s"),
    "flight_speed_p{percent}": ("Ground speed, {percent}th percentile", "m/s"),
    "flight_speed_median": ("Median ground speed", "m/s"),
    "flight_speed_cv": ("Variation in ground speed over its mean", "ratio"),
    "flight_slow_share": ("Time spent slower than 10 m/s", "share"),
    "flight_log_acceleration": ("Mean change of speed", "log(1 + m/s²)"),
    "flight_velocity_{direction}": ("Net velocity to the {direction}", "m/s"),
    "flight_straightness": ("Direct distance over path length", "0 to 1"),
    "flight_log_detour": ("Part of the path that is detour", "log scale"),
    "flight_turn_rate": ("Mean rate of turning", "rad/s"),
    "flight_log_turn_rate_median": ("Median rate of turning", "log(0.01 + rad/s)"),
    "flight_log_turn_rate_p90": ("Rate of turning, 90th percentile", "log(0.01 + rad/s)"),
    "flight_log_wobble": ("Wobble of the heading from scan to scan", "log(0.01 + rad/s)"),
    "flight_net_turn_rate": ("Net rate of turning to one side", "rad/s"),
    "flight_turn_persistence": ("Tendency to keep turning the same way", "−1 to 1"),
    "flight_altitude": ("Mean altitude", "m"),
    "flight_log_altitude_p{percent}": ("Altitude, {percent}th percentile", "log(10 + m)"),
    "flight_log_altitude_median": ("Median altitude", "log(10 + m)"),
    "flight_log_altitude_spread": ("Range of altitude, 10th to 90th percentile", "log(10 + m)"),
    "flight_net_climb": ("Net rate of climb", "m/s"),
    "flight_log_vertical_speed": ("Mean speed up or down", "log(1 + m/s)"),
    "flight_log_vertical_jitter": ("Change in the rate of climb from scan to scan", "log(1 + m/s)"),
    "flight_climb_share": ("Time spent climbing", "share"),
    "flight_descent_share": ("Time spent descending", "share"),
    "flight_circling_share": ("Time spent turning faster than 10° a second", "share"),
    "flight_soaring_share": ("Time spent circling upwards", "share"),
    "flight_rcs_mean": ("Mean radar cross-section", "dB"),
    "flight_rcs_p{percent}": ("Radar cross-section, {percent}th percentile", "dB"),
    "flight_rcs_median": ("Median radar cross-section", "dB"),
    "flight_rcs_max": ("Largest radar cross-section", "dB"),
    "flight_rcs_std": ("Variation in radar cross-section", "dB"),
    "flight_rcs_iqr": ("Range of the middle half of radar cross-sections", "dB"),
    "flight_rcs_skewness": ("Skew of radar cross-section towards large values", "score"),
    "flight_rcs_drift": ("Slow variation in radar cross-section", "dB"),
    "flight_rcs_flicker": ("Change in radar cross-section from scan to scan", "dB"),
    "flight_rcs_autocorrelation": (
        "Likeness of radar cross-section from scan to scan",
        "correlation",
    ),
    "flight_rcs_altitude_correlation": ("How radar cross-section follows altitude", "correlation"),
    "flight_missed_share": ("Scans that missed the bird", "share"),
    "flight_log_range": ("Distance from the radar", "log10(km)"),
    "flight_rcs_range_corrected": ("Strength of the echo that the radar received", "dB"),
    "flight_size": ("The radar's size class", "category"),
}
"""Each column in plain words, and its unit."""
