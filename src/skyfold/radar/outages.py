"""How much of each hour a radar was on, judged by its tracks alone."""

import numpy as np
import pandas as pd

MINUTES = 60
_BESIDE = 30
"""The minutes on each side of a silence that show how steady the traffic was."""
_STEADY = 0.5
"""The least share of those with a track. A passing flock is too short to reach it."""
_CHANCE = 1e-4


def minutes_on(seconds: np.ndarray) -> pd.Series:
    """By hour since 1970, for the hours that have a track at one of these times.

    The radar was off during a silence that is too long to be chance, given the steady traffic on
    both sides. One that runs into an hour without tracks is judged by its near side alone.
    """
    busy = np.unique(seconds // 60).astype(int)
    hour, minute = np.divmod(busy, MINUTES)
    position = np.arange(len(busy))
    before = (position + 1 - np.searchsorted(busy, busy - _BESIDE, "right")) / (_BESIDE + 1)
    after = (np.searchsorted(busy, busy + _BESIDE) - position) / (_BESIDE + 1)

    silence, adjoins = np.diff(busy) - 1, np.diff(hour) <= 1
    between = _is_outage(silence, np.minimum(before[:-1], after[1:]))
    to_end = np.minimum(MINUTES - 1 - minute, np.r_[silence, MINUTES])
    from_start = np.where(np.r_[True, np.diff(hour) > 0], minute, 0)
    stops = np.where(np.r_[adjoins, False], np.r_[between, False], _is_outage(to_end, before))
    starts = np.where(np.r_[False, adjoins], np.r_[False, between], _is_outage(from_start, after))
    return MINUTES - pd.Series(stops * to_end + starts * from_start).groupby(hour).sum()


def _is_outage(silent_minutes: np.ndarray, busy_share: np.ndarray) -> np.ndarray:
    return np.asarray((busy_share >= _STEADY) & ((1 - busy_share) ** silent_minutes < _CHANCE))
