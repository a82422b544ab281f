"""One storm's fixes, and what lies between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from skyfold.cyclone.tracks.names import name_key
from skyfold.errors import InputError

Floats = NDArray[np.float64]

_HOUR = 3600
_DAY = 24 * _HOUR
_LONGEST_GAP = _DAY
_AHEAD = 6 * _HOUR
# With no motion to go by the storm stays put, which at a usual speed is 50 km off by then.
_AHEAD_OF_LONE_FIX = 3 * _HOUR


@dataclass(frozen=True, eq=False)
class StormTrack:
    """Fixes in time order: seconds since 1970 UTC, degrees, and one-minute knots or NaN."""

    storm: str
    times: Floats
    lats: Floats
    lons: Floats
    winds: Floats
    aliases: tuple[str, ...] = ()
    flaw: str | None = None
    """What is wrong with the storm's entry, raised on use. The arrays hold the readable fixes."""
    wind_flaw: str | None = None
    """The same for its winds alone, which leaves the positions usable."""
    is_official: bool = True
    """Whether it is in an agency's format, rather than a table of the user's own."""
    converted: bool = False
    """Whether its winds were given over ten minutes."""

    @property
    def formed(self) -> float:
        """The time of the first fix. NaN for a few fixes of one's own, which only locate images."""
        is_history = self.is_official or np.ptp(self.times) >= _DAY
        return float(self.times[0]) if is_history else np.nan

    def is_called(self, name: str) -> bool:
        """Whether this is the storm's id or name, in any spelling."""
        return name_key(name) in self._keys

    def spans(self, times: ArrayLike, margin: float = 0) -> NDArray[np.bool_]:
        """Whether each time is between the first fix and the last, give or take `margin`."""
        at = np.asarray(times, float)
        if not len(self.times):
            return np.zeros(at.shape, bool)
        return np.asarray((at >= self.times[0] - margin) & (at <= self.times[-1] + margin))

    def position(self, times: ArrayLike) -> tuple[Floats, Floats]:
        """Latitudes and longitudes up to six hours past the last fix; NaN where unknown."""
        # With a day to spare, as the fixes that could not be read may be the outer ones.
        if self.flaw and self.spans(times, _DAY).any():
            raise InputError(self.flaw)
        return self.readable_position(times)

    def readable_position(self, times: ArrayLike) -> tuple[Floats, Floats]:
        """`position` in spite of a flaw, to find out whether the storm is needed at all."""
        at = np.asarray(times, float)
        known = np.isfinite(self.lats + self.lons)
        fixes = self.times[known]
        lats = _continued(at, fixes, self.lats[known])
        lons = _continued(at, fixes, np.unwrap(self.lons[known], period=360))
        return lats.clip(-90, 90), wrapped(lons)

    def interpolated(self, times: ArrayLike) -> Floats:
        """Winds, linear between the known ones; NaN outside them and in gaps of over a day."""
        return _between(np.asarray(times, float), *self._known_winds())

    def daily_maximum(self, times: ArrayLike) -> Floats:
        """The strongest fix of each time's UTC day; NaN on a day without one."""
        fixes, winds = self._known_winds()
        strongest = pd.Series(winds).groupby(fixes // _DAY).max()
        return np.asarray(strongest.reindex(np.asarray(times, float) // _DAY))

    @cached_property
    def _keys(self) -> set[str]:
        return set(map(name_key, (self.storm, *self.aliases)))

    def _known_winds(self) -> tuple[Floats, Floats]:
        if flaw := self.flaw or self.wind_flaw:
            raise InputError(flaw)
        known = np.isfinite(self.winds)
        return self.times[known], self.winds[known]


def wrapped(lons: Floats) -> Floats:
    """Longitudes from -180 to 180; those already there keep every digit."""
    return np.asarray(lons - 360 * np.round(lons / 360))


def _between(at: Floats, fixes: Floats, values: Floats) -> Floats:
    if not len(fixes):
        return np.full(at.shape, np.nan)
    ends = np.concatenate([[-np.inf], fixes, [np.inf, np.inf]])
    gap = ends[fixes.searchsorted(at, "left") + 1] - ends[fixes.searchsorted(at, "right")]
    return np.where(gap <= _LONGEST_GAP, np.interp(at, fixes, values), np.nan)


def _continued(at: Floats, fixes: Floats, values: Floats) -> Floats:
    """Between the fixes, and on from the last at the speed of the six hours before it."""
    inside = _between(at, fixes, values)
    if not len(fixes):
        return inside
    speed, reach = 0.0, _AHEAD_OF_LONE_FIX
    if len(fixes) > 1 and fixes[-1] - fixes[-2] <= _LONGEST_GAP:
        # Rounding to a tenth of a degree would swamp the motion between two close fixes.
        recent = fixes[fixes >= fixes[-1] - _LONGEST_GAP]
        start = max(recent[0], fixes[-1] - _AHEAD)
        speed, reach = (values[-1] - np.interp(start, fixes, values)) / (fixes[-1] - start), _AHEAD
    ahead = at - fixes[-1]
    return np.where((ahead > 0) & (ahead <= reach), values[-1] + speed * ahead, inside)
