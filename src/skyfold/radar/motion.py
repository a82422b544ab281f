"""Steps, speeds and turns along tracks, in metres, seconds and radians."""

from functools import cached_property

import numpy as np

from skyfold.radar import earth
from skyfold.radar.segments import Floats, ratio
from skyfold.radar.tracks import Tracks


class Motion:
    """Arrays with one value per step between two points, or per bend between two steps."""

    def __init__(self, tracks: Tracks, *, smooth: bool) -> None:
        points = tracks.points
        series = [*tracks.ground_metres, tracks.alt, tracks.seconds]
        if smooth:
            # Time is smoothed with position, or speed would dip at the ends and at missed scans.
            series = [points.smooth(values) for values in series]
        self.east, self.north, self.up, self.seconds = map(points.diff, series)
        self.steps = points.pairs
        self.bends = self.steps.pairs

    @cached_property
    def distance(self) -> Floats:
        return earth.length(self.east, self.north)

    @cached_property
    def speed(self) -> Floats:
        return ratio(self.distance, self.seconds)

    @cached_property
    def bend_seconds(self) -> Floats:
        return self.steps.midpoints(self.seconds)

    @cached_property
    def turn(self) -> Floats:
        """Positive to the right; NaN beside a step without length."""
        heading = np.where(self.distance > 0, np.arctan2(self.east, self.north), np.nan)
        return earth.wrap(self.steps.diff(heading), 2 * np.pi)

    @cached_property
    def acceleration(self) -> Floats:
        return ratio(self.steps.diff(self.speed), self.bend_seconds)

    @cached_property
    def displacement(self) -> tuple[Floats, Floats]:
        """Each track's net way east and north."""
        return self.steps.sum(self.east), self.steps.sum(self.north)
