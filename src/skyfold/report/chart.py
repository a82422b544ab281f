"""Small charts as SVG paths. The browser sets their text, so every alphabet has a font."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from skyfold.learn.arrays import Array
from skyfold.learn.splits import DAY_SECONDS
from skyfold.report.selection import spaced

MOST_LINE_POINTS = 400
_CLOCK_STEPS = 3600 * np.array([0.25, 0.5, 1, 2, 3, 6, 12])
_DATE_PIXELS = 54


@dataclass(frozen=True)
class Axis:
    """A chart's axis, with its label and its range."""

    label: str
    low: float
    high: float

    @classmethod
    def around(cls, label: str, *values: ArrayLike) -> Self:
        """An axis that holds these values, with a margin."""
        known = np.hstack([np.ravel(part) for part in values])
        low, high = float(np.nanmin(known)), float(np.nanmax(known))
        margin = 0.03 * (high - low) or 0.1 * abs(high) or 1.0
        return cls(label, low - margin, high + margin)

    def percent(self, values: ArrayLike) -> Array:
        """How far along the axis values lie."""
        return np.asarray((np.asarray(values, float) - self.low) / (self.high - self.low) * 100)

    def ticks(self, length: float) -> list[tuple[float, str]]:
        """Round values that fit in so many pixels, each as its place in percent and its text."""
        reach, size = self.high - self.low, max(abs(self.low), abs(self.high))
        digits = np.log10(max(size, 1) / min(reach, 1))
        least = reach * max(36, length / 10, 7 * min(digits + 3, 9)) / length
        steps = 10 ** np.floor(np.log10(least)) * np.array([1, 2, 2.5, 5, 10])
        step = steps[steps >= least][0]
        values = np.arange(np.ceil(self.low / step), np.floor(self.high / step) + 1) * step + 0.0
        texts = [f"{value:,.9g}" for value in values]
        return list(zip(self.percent(values).round(2).tolist(), texts, strict=True))


class TimeAxis(Axis):
    """An axis of seconds since 1970, marked with dates and times of day."""

    @classmethod
    def over(cls, times: ArrayLike) -> Self:
        """An axis that holds these times, and at least an hour."""
        first, last = float(np.min(np.asarray(times))), float(np.max(np.asarray(times)))
        margin = max(0.03 * (last - first), 1800)
        return cls(f"UTC, from {_date(first):%Y-%m-%d}", first - margin, last + margin)

    def ticks(self, length: float) -> list[tuple[float, str]]:
        """Round times that fit in so many pixels. Midnight shows its date."""
        least = (self.high - self.low) * _DATE_PIXELS / length
        step = min([*_CLOCK_STEPS[least <= _CLOCK_STEPS], -(-least // DAY_SECONDS) * DAY_SECONDS])
        values = np.arange(np.ceil(self.low / step), np.floor(self.high / step) + 1) * step
        day = "%Y-%m" if step > 60 * DAY_SECONDS else "%d %b"
        texts = [_date(each).strftime("%H:%M" if each % DAY_SECONDS else day) for each in values]
        return list(zip(self.percent(values).round(2).tolist(), texts, strict=True))


def _date(seconds: float) -> pd.Timestamp:
    return pd.Timestamp(round(seconds), unit="s")


@dataclass
class Chart:
    """Two axes, and what is drawn between them."""

    x: Axis
    y: Axis
    width: int = 280
    height: int = 160
    paths: list[tuple[str, str]] = field(default_factory=list)
    """The CSS classes and the commands of each."""
    marks: list[tuple[float, float, str]] = field(default_factory=list)
    """The x, the y and the text of each point that is picked out."""

    def line(self, x: ArrayLike, y: ArrayLike, style: str) -> Self:
        """Draw a line through the points."""
        x, y = np.asarray(x), np.asarray(y)
        at = spaced(len(x), MOST_LINE_POINTS)
        if len(points := self._points(x[at], y[at])) < 2:
            return self.dots(x, y, style)
        return self._add(f"line {style}", "M" + " ".join(points))

    def dots(self, x: ArrayLike, y: ArrayLike, style: str) -> Self:
        """Draw a dot at each point."""
        return self._add(f"dots {style}", "".join(f"M{point}h0" for point in self._points(x, y)))

    def band(self, x: Array, lower: Array, upper: Array, style: str) -> Self:
        """Shade between two lines."""
        at = spaced(len(x), MOST_LINE_POINTS)
        outline = self._points(x[at], lower[at]) + self._points(x[at], upper[at])[::-1]
        return self._add(f"band {style}", "M" + " ".join(outline) + "Z")

    def diagonal(self) -> Self:
        """Draw where both axes are equal."""
        ends = [self.x.low, self.x.high]
        return self.line(ends, ends, "guide")

    def _points(self, x: ArrayLike, y: ArrayLike) -> list[str]:
        percents = np.column_stack([self.x.percent(x), 100 - self.y.percent(y)])
        pairs = percents * [self.width / 100, self.height / 100]
        return [f"{a:.1f},{b:.1f}" for a, b in pairs[np.isfinite(pairs).all(axis=1)].tolist()]

    def _add(self, style: str, commands: str) -> Self:
        self.paths.append((style, commands))
        return self
