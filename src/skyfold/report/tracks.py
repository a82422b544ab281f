"""Sample tracks of a class, from above and in height."""

import numpy as np
import pyarrow.dataset as ds

from skyfold.learn.arrays import Array
from skyfold.radar.tracks import Tracks
from skyfold.report.chart import Axis, Chart
from skyfold.report.run import Run, Sections
from skyfold.report.selection import sampled

TRACKS_PER_CLASS = 6
WIDTH, HEIGHT = 200, 150


def track_sections(run: Run) -> Sections:
    """A few tracks of each class, to show beside its curves."""
    y, called = run.rows["y"].to_numpy(), run.held_out["ensemble"].argmax(axis=1)
    chosen = {int(label): _sample_of_class(y, label) for label in np.unique(y)}
    positions = np.sort(np.concatenate(list(chosen.values())))
    staged = run.rows["position"].to_numpy()[positions]
    taken = ds.dataset(run.shards, format="arrow").take(staged, use_threads=False)
    examples = {
        label: track_charts(
            Tracks.from_arrow(taken.take(positions.searchsorted(at))), called[at] == label
        )
        for label, at in chosen.items()
    }
    caption = "The sample tracks are drawn at random and start at the dot:"
    return Sections(examples=examples, examples_caption=caption)


def _sample_of_class(y: Array, label: int) -> Array:
    rows = np.flatnonzero(y == label)
    return np.asarray(rows[sampled(len(rows), TRACKS_PER_CLASS)])


def track_charts(tracks: Tracks, right: Array) -> list[Chart]:
    """`right` says which tracks were given their own class."""
    points = tracks.points
    east, north = ((m - points.spread(points.first(m))) / 1000 for m in tracks.ground_metres)
    # A kilometre is as long across as it is up, so that turns keep their shape.
    reach = 0.53 * max(np.ptp(east) * HEIGHT / WIDTH, np.ptp(north), 0.01)
    above = Chart(
        _centred("East (km)", east, reach * WIDTH / HEIGHT),
        _centred("North (km)", north, reach),
        WIDTH,
        HEIGHT,
    )
    heights = Axis.around("Altitude (m)", tracks.alt, 0)
    side = Chart(Axis.around("Seconds", tracks.seconds), heights, WIDTH, HEIGHT)
    for start, stop, is_right in zip(tracks.offsets[:-1], tracks.offsets[1:], right, strict=True):
        style, own = "model" if is_right else "wrong", slice(start, stop)
        above.line(east[own], north[own], style)
        side.line(tracks.seconds[own], tracks.alt[own], style)
    return [above.dots([0], [0], "label"), side]


def _centred(label: str, values: Array, reach: float) -> Axis:
    middle = (values.min() + values.max()) / 2
    return Axis(label, middle - reach, middle + reach)
