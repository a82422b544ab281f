"""Flock context: how a track, and its companions, differ from the rest of the scene.

Wind and the state of the radar move a feature for every track of the hour. A difference from the
scene's mean cancels that, and a mean over companions cancels the noise of a single track.
"""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skyfold.context import Context
from skyfold.radar.neighbours import FLOCK, Scale, Sightings, nearest_links
from skyfold.radar.segments import Floats, Segments, ratio

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SCENE = Scale(metres=10_000, seconds=3600, most_neighbours=64)
CELLS_PER_SCENE_WIDTH = 2
CLOSE_POWER = 4
"""A Gaussian weight to this power is that of half the width: 200 m and 20 s."""

Total = Callable[[Floats], Floats]
"""The weighted sum of some values around each sighting, its own included."""


def flock_features(context: Context) -> pd.DataFrame:
    """Columns that are all zero for a track that is alone. Features only, never labels."""
    numbers = context.features.select_dtypes(["number", "bool"])
    texts = context.features.drop(columns=numbers.columns)
    names = ["flock_weight", "flock_close_weight"]
    names += [f"flock_same_{name}" for name in texts]
    names += [f"flock_{kind}_contrast_{name}" for name in numbers for kind in ("own", "mean")]
    table = np.zeros((len(names), len(context.rows)), dtype=np.float32)
    if not context.alone and len(sightings := Sightings.of(context.rows)) > 1:
        for column, values in zip(table, _columns(sightings, numbers, texts), strict=True):
            column[sightings.index] = values
    return pd.DataFrame(table.T, columns=names, copy=False)


def scene_sums(values: Floats, rows: pd.DataFrame) -> Floats:
    """For each row, the weighted sum of each column over the other rows of its scene."""
    sums = np.zeros(values.shape)
    if len(sightings := Sightings.of(rows)) > 1:
        total, own = _scene_total(sightings), values[sightings.index]
        sums[sightings.index] = np.column_stack([total(column) for column in own.T]) - own
    return sums


def _columns(sightings: Sightings, numbers: pd.DataFrame, texts: pd.DataFrame) -> Iterator[Floats]:
    scene_mean = _averager(_scene_total(sightings), len(sightings))
    links = sightings.links(FLOCK)
    yield np.log1p(links.sum(axis=1))
    links.data = np.power(links.data, CLOSE_POWER, dtype=np.float64)
    close_weight = links.sum(axis=1)
    yield np.log1p(close_weight)

    for _, column in texts.items():
        codes = pd.factorize(column, use_na_sentinel=False)[0][sightings.index].astype(np.int32)
        yield _weight_of_alike(links, codes) / (1 + close_weight)

    flock_mean = _averager(lambda values: links @ values + values, len(sightings))
    for _, column in numbers.items():
        own = column.to_numpy(np.float32, na_value=np.nan)[sightings.index].astype(np.float64)
        own[np.isinf(own)] = np.nan
        usual = scene_mean(own)
        yield own - usual
        yield flock_mean(own) - usual


def _weight_of_alike(links: "csr_array", codes: NDArray[np.int32]) -> Floats:
    neighbours = Segments(np.diff(links.indptr))
    alike = np.repeat(codes, neighbours.counts) == codes[links.indices]
    return np.nan_to_num(neighbours.sum(links.data * alike))


def _averager(total: Total, count: int) -> Total:
    """Weighted means that skip NaN."""
    full_weight = total(np.ones(count))

    def mean(values: Floats) -> Floats:
        known = ~np.isnan(values)
        weight = full_weight if known.all() else total(known.astype(np.float64))
        # At the features' own precision, a constant differs from its mean by exactly zero.
        return ratio(total(np.where(known, values, 0)), weight).astype(np.float32).astype(float)

    return mean


def _scene_total(sightings: Sightings) -> Total:
    """A scene can hold thousands of tracks, so they are summed by cell and the cells linked."""
    points = sightings.in_widths_of(SCENE)
    grid = pd.DataFrame(np.floor(points * CELLS_PER_SCENE_WIDTH))
    cell = grid.groupby(list(grid.columns)).ngroup().to_numpy()
    centres = pd.DataFrame(points).groupby(cell).mean().to_numpy()
    links = nearest_links(centres, SCENE.most_neighbours).astype(np.float64)

    def total(values: Floats) -> Floats:
        by_cell = np.bincount(cell, values)
        return np.asarray((links @ by_cell + by_cell)[cell])

    return total


PHRASES = {
    "flock_weight": ("Company within about 400 m and 40 s", "log(1 + tracks)"),
    "flock_close_weight": ("Company within about 200 m and 20 s", "log(1 + tracks)"),
    "flock_same_{of}": ("{of}: companions that have the same", "share"),
    "flock_own_contrast_{of}": (
        "{of}: this track less the tracks of its hour and area",
        "{difference}",
    ),
    "flock_mean_contrast_{of}": (
        "{of}: its flock less the tracks of its hour and area",
        "{difference}",
    ),
}
"""Each column in plain words, and its unit."""
