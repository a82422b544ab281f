"""Steps, speeds and turns along tracks, in metres, seconds and radians."""

from functools import cached_property

import numpy as np

from skyfold.radar import earth
from skyfold.radar.segments import Floats, ratio
from skyfold.radar.tracks import Tracks


class Motion:
    """Arrays with one value per step between two points, or per bend between two steps."""

    def __init__(self, tracks: Tracks) -> None:
        self.tracks, self.points = tracks, tracks.points
        self.steps, self.bends = self.points.pairs, self.points.pairs.pairs
        self.east, self.north = map(self.change, tracks.ground_metres)
        self.seconds = self.change(tracks.seconds)

    def change(self, values: Floats) -> Floats:
        """How much some value of the points changes in each step."""
        return self.points.diff(values)

    @cached_property
    def distance(self) -> Floats:
        """The length of each step over the ground."""
        return earth.length(self.east, self.north)

    @cached_property
    def speed(self) -> Floats:
        """The speed over the ground in each step."""
        return ratio(self.distance, self.seconds)

    @cached_property
    def scan_seconds(self) -> Floats:
        """Each track's shortest step, or its median if most steps are no multiple of that."""
        shortest = self.steps.min(self.seconds)
        scans = self.seconds / self.steps.spread(shortest)
        uneven = self.steps.mean(np.abs(scans - np.rint(scans)) > 0.25) > 0.5
        if not uneven.any():
            return shortest
        return np.where(uneven, self.steps.quantiles(self.seconds, [0.5])[0], shortest)

    @cached_property
    def bend_seconds(self) -> Floats:
        """The time from each step to the next."""
        return self.steps.midpoints(self.seconds)

    @cached_property
    def turn(self) -> Floats:
        """Positive to the right; NaN beside a step without length."""
        heading = np.where(self.distance > 0, np.arctan2(self.east, self.north), np.nan)
        return earth.wrap(self.steps.diff(heading), 2 * np.pi)

    @cached_property
    def turn_rate(self) -> Floats:
        """Radians a second at each bend."""
        return ratio(self.turn, self.bend_seconds)

    @cached_property
    def climb(self) -> Floats:
        """Metres a second upwards in each step."""
        return ratio(self.change(self.tracks.alt), self.seconds)

    @cached_property
    def acceleration(self) -> Floats:
        """The change of speed a second at each bend."""
        return ratio(self.steps.diff(self.speed), self.bend_seconds)

    @cached_property
    def displacement(self) -> tuple[Floats, Floats]:
        """Each track's net way east and north."""
        return self.steps.sum(self.east), self.steps.sum(self.north)


class SmoothMotion(Motion):
    """Steps between centred means of three points, as published.

    Time is smoothed with position, or speed would dip at the ends and at missed scans.
    """

    def change(self, values: Floats) -> Floats:
        """How much the smoothed value changes in each step."""
        return self.points.diff(self.points.smooth(values))


class SteadyMotion(Motion):
    """Smooth steps that keep the end points, and give true turn rates across missed scans."""

    def change(self, values: Floats) -> Floats:
        """How much the value changes in each step, smoothed between the ends."""
        inner = self.points.has_previous & self.points.has_next
        return self.points.diff(np.where(inner, self.points.smooth(values), values))

    @cached_property
    def bend_seconds(self) -> Floats:
        """The time between the moments whose velocities two steps have."""
        # Under constant acceleration a step has the velocity of the moment Δ(t²) / 2Δt.
        elapsed = self.points.centred(self.tracks.seconds)
        gaps = self.steps.diff(ratio(self.change(elapsed * elapsed), 2 * self.seconds))
        return np.where(gaps > 1e-6, gaps, np.nan)
