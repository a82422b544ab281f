"""The 17 optional published features of the shape of a track's RCS series."""

from itertools import pairwise

import numpy as np
import pandas as pd

from skyfold.radar.segments import Floats, Segments, ratio
from skyfold.radar.tracks import Columns, Tracks

FREQUENCY_STEP = 0.02
FREQUENCIES = FREQUENCY_STEP * np.arange(1, 25)
"""Hertz, up to just under half the scan rate."""
BANDS = ("low", "mid", "high")
HISTOGRAM_EDGES = (-np.inf, -35, -30, -25, -20, np.inf)
JUMP = 2.0
"""The least change between two scans that counts, in standard deviations of the track's RCS."""


def signature_features(tracks: Tracks) -> pd.DataFrame:
    """The spectrum, jumps and distribution of each track's RCS."""
    return tracks.tabulate(_describe)


def _describe(tracks: Tracks) -> Columns:
    points, rcs = tracks.points, tracks.rcs
    score = points.standardised(rcs)
    squared = score * score
    spectrum = _power_shares(points, tracks.seconds, score)
    bands = zip(BANDS, np.split(spectrum, len(BANDS), axis=1), strict=True)
    peak = np.where(np.isnan(spectrum[:, 0]), np.nan, FREQUENCIES[spectrum.argmax(axis=1)])
    elapsed = points.centred(tracks.seconds)
    columns = {
        **{f"rcs_power_{band}": shares.sum(axis=1) for band, shares in bands},
        "rcs_peak_frequency": peak,
        "rcs_peak_share": spectrum.max(axis=1),
        "rcs_spectral_centroid": (spectrum * FREQUENCIES).sum(axis=1),
        "rcs_spectral_entropy": -(spectrum * np.log(spectrum + 1e-30)).sum(axis=1),
        "rcs_jumps": points.pairs.sum(np.abs(points.diff(score)) > JUMP),
        "rcs_mean_crossings": points.pairs.sum(points.earlier(score) * points.later(score) < 0),
        **{
            f"rcs_bin_{number}": points.mean((rcs >= low) & (rcs < high))
            for number, (low, high) in enumerate(pairwise(HISTOGRAM_EDGES))
        },
        "rcs_skewness": points.mean(squared * score),
        "rcs_kurtosis": points.mean(squared * squared) - 3,
        "rcs_trend": ratio(points.sum(elapsed * rcs), points.sum(elapsed * elapsed)),
    }
    absent = np.isnan(points.max(rcs))
    return {name: np.where(absent, np.nan, values) for name, values in columns.items()}


def _power_shares(points: Segments, seconds: Floats, values: Floats) -> Floats:
    """A periodogram on the true times, since an FFT would misplace all after a missed scan."""
    angle = 2 * np.pi * FREQUENCY_STEP * seconds
    cos, sin = np.cos(angle), np.sin(angle)
    real, imaginary = values, np.zeros_like(values)
    power = np.empty((len(points.counts), len(FREQUENCIES)))
    for column in power.T:
        # Each frequency is a multiple of the first, so one more rotation replaces two sines.
        real, imaginary = real * cos - imaginary * sin, real * sin + imaginary * cos
        column[:] = points.sum(real) ** 2 + points.sum(imaginary) ** 2
    return ratio(power, np.broadcast_to(power.sum(axis=1, keepdims=True), power.shape))


PHRASES = {
    "rcs_power_{band}": ("Fluctuation of radar cross-section at {band} frequencies", "share"),
    "rcs_peak_frequency": ("Strongest frequency in radar cross-section", "Hz"),
    "rcs_peak_share": ("Fluctuation of radar cross-section at its strongest frequency", "share"),
    "rcs_spectral_centroid": ("Mean frequency in radar cross-section", "Hz"),
    "rcs_spectral_entropy": ("How evenly radar cross-section fluctuates over frequencies", "nats"),
    "rcs_jumps": ("Jumps in radar cross-section of over two standard deviations", "count"),
    "rcs_mean_crossings": ("Times that radar cross-section crosses its mean", "count"),
    **{
        f"rcs_bin_{number}": (
            f"Points with a radar cross-section from {low:g} to {high:g} dB".replace("inf", "∞"),
            "share",
        )
        for number, (low, high) in enumerate(pairwise(HISTOGRAM_EDGES))
    },
    "rcs_skewness": ("Skew of radar cross-section towards large values", "score"),
    "rcs_kurtosis": ("Weight of extremes in radar cross-section (excess kurtosis)", "score"),
    "rcs_trend": ("Trend in radar cross-section", "dB/s"),
}
"""Each column in plain words, and its unit."""
