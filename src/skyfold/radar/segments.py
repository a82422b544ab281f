"""Statistics of many short series that lie end to end in one array.

No value crosses the border between two series, so a result is the same in any batch.
Statistics skip NaN, and are NaN for a series that has no value left.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


def ratio(numerator: NDArray[Any], denominator: NDArray[Any]) -> Floats:
    """The quotient, NaN where the denominator is zero."""
    with np.errstate(divide="ignore", invalid="ignore"):
        quotient: Floats = numerator / denominator
    quotient[denominator == 0] = np.nan
    return quotient


def offsets_of(counts: Integers) -> Integers:
    """Where each series starts, followed by where the last one ends."""
    return np.concatenate([[0], np.cumsum(counts)])


@dataclass(frozen=True)
class Segments:
    """The layout of a flat array: how many values belong to each series."""

    counts: Integers

    @cached_property
    def starts(self) -> Integers:
        """Where each series starts."""
        return offsets_of(self.counts)[:-1]

    @cached_property
    def places(self) -> Integers:
        """Each value's index within its own series."""
        return np.arange(self.counts.sum()) - np.repeat(self.starts, self.counts)

    @cached_property
    def has_previous(self) -> Flags:
        """Which values are not the first of their series."""
        return self._all_but(self.starts)

    @cached_property
    def has_next(self) -> Flags:
        """Which values are not the last of their series."""
        return self._all_but(self.starts + self.counts - 1)

    @cached_property
    def pairs(self) -> "Segments":
        """The layout of consecutive pairs, which `earlier`, `later` and `diff` return."""
        return Segments(np.maximum(self.counts - 1, 0))

    def earlier(self, values: Floats) -> Floats:
        """The first value of each pair."""
        return values[self.has_next]

    def later(self, values: Floats) -> Floats:
        """The second value of each pair."""
        return values[self.has_previous]

    def diff(self, values: Floats) -> Floats:
        """The change within each pair."""
        return np.diff(values)[self.has_previous[1:]]

    def midpoints(self, values: Floats) -> Floats:
        """The mean of each pair."""
        return ((values[1:] + values[:-1]) / 2)[self.has_previous[1:]]

    def smooth(self, values: Floats) -> Floats:
        """The centred mean of three values, or of two at the ends."""
        total = values.copy()
        total[1:] += np.where(self.has_previous[1:], values[:-1], 0)
        total[:-1] += np.where(self.has_next[:-1], values[1:], 0)
        total /= self._window_sizes
        return total

    def spread(self, per_series: Floats) -> Floats:
        """One value per series, repeated for each of its members."""
        return np.repeat(per_series, self.counts)

    def first(self, values: Floats) -> Floats:
        """The first value of each series."""
        return self._pick(values, np.zeros_like(self.counts))

    def last(self, values: Floats) -> Floats:
        """The last value of each series."""
        return self._pick(values, self.counts - 1)

    def min(self, values: Floats) -> Floats:
        """The least value of each series."""
        return self._reduce(np.fmin, values)

    def max(self, values: Floats) -> Floats:
        """The greatest value of each series."""
        return self._reduce(np.fmax, values)

    def range(self, values: Floats) -> Floats:
        """The greatest value of each series, less its least."""
        return self.max(values) - self.min(values)

    def sum(self, values: Floats | Flags) -> Floats:
        """The total of each series."""
        return self._sum_and_count(values)[0]

    def mean(self, values: Floats | Flags, weights: Floats | None = None) -> Floats:
        """The mean of each series, weighted if weights are given."""
        if weights is None:
            return ratio(*self._sum_and_count(values))
        if (missing := np.isnan(values)).any():
            weights = np.where(missing, 0, weights)
        return ratio(self.sum(values * weights), self.sum(weights))

    def centred(self, values: Floats) -> Floats:
        """Each value, less the mean of its series."""
        return values - self.spread(self.mean(values))

    def std(self, values: Floats) -> Floats:
        """The standard deviation of each series."""
        return np.sqrt(self.mean(np.square(self.centred(values))))

    def standardised(self, values: Floats) -> Floats:
        """Zero mean and unit variance within each series; NaN throughout a constant one."""
        centred = self.centred(values)
        deviation = np.sqrt(self.mean(centred * centred))
        return centred / self.spread(np.where(self.range(values) > 0, deviation, np.nan))

    def quantiles(self, values: Floats, levels: Sequence[float]) -> list[Floats]:
        """Linearly interpolated quantiles, at single precision."""
        missing = np.isnan(values)
        ordered = self._sorted(np.where(missing, np.inf, values))
        top = self.counts - 1 - np.nan_to_num(self.sum(missing))
        ordered[np.isinf(ordered)] = np.nan
        results = []
        for level in levels:
            place = np.maximum(top, 0) * level
            below = self._pick(ordered, np.floor(place).astype(np.int64))
            above = self._pick(ordered, np.ceil(place).astype(np.int64))
            results.append(below + (above - below) * (place % 1))
        return results

    def _sorted(self, values: Floats) -> Floats:
        # One integer sort on (series, order-preserving float bits) is far faster than lexsort.
        def flip_negatives(bits: NDArray[np.int32]) -> NDArray[np.int32]:
            return bits ^ ((bits >> 31) & 0x7FFFFFFF)

        keys = np.repeat(np.arange(len(self.counts)) << 32, self.counts)
        keys += flip_negatives(values.astype(np.float32).view(np.int32))
        keys.sort()
        return flip_negatives(keys.astype(np.int32)).view(np.float32).astype(np.float64)

    @cached_property
    def _filled(self) -> Flags:
        return self.counts > 0

    @cached_property
    def _window_sizes(self) -> Floats:
        return np.add(self.has_previous, self.has_next, dtype=np.float64) + 1

    def _all_but(self, index_per_series: Integers) -> Flags:
        flags = np.ones(self.counts.sum(), dtype=bool)
        flags[index_per_series[self._filled]] = False
        return flags

    def _pick(self, values: Floats, places: Integers) -> Floats:
        picked = np.full(len(self.counts), np.nan)
        picked[self._filled] = values[(self.starts + places)[self._filled]]
        return picked

    def _reduce(self, operation: np.ufunc, values: Floats | Flags) -> Floats:
        reduced = np.full(len(self.counts), np.nan)
        starts = self.starts[self._filled]
        reduced[self._filled] = operation.reduceat(values.astype(np.float64, copy=False), starts)
        return reduced

    def _sum_and_count(self, values: Floats | Flags) -> tuple[Floats, Floats | Integers]:
        total = self._reduce(np.add, values)
        if not np.isnan(total[self._filled]).any():
            return total, self.counts
        known = ~np.isnan(values)
        count = self._reduce(np.add, known)
        total = self._reduce(np.add, np.where(known, values, 0))
        return np.where(count > 0, total, np.nan), count
