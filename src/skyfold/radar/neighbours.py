"""Which tracks are near one another in space and time."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import pandas as pd

from skyfold.places import coarse_times
from skyfold.radar.earth import cartesian
from skyfold.radar.rows import row_values
from skyfold.radar.segments import Floats, Integers, offsets_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

REACH = 3.0
"""In widths of a scale. Beyond it the weight, about 0.01 by then, is exactly zero."""
QUERIES_PER_BATCH = 8192


class Scale(NamedTuple):
    """The widths of a Gaussian, and a limit that keeps the cost linear in a crowded sky."""

    metres: float
    seconds: float
    most_neighbours: int


FLOCK = Scale(metres=400, seconds=40, most_neighbours=16)


@dataclass(frozen=True)
class Sightings:
    """The rows that have an exact time and a place, in an order that is not the table's."""

    index: Integers
    """The row of the table behind each sighting."""
    places: Floats
    """Earth-centred x, y and z in metres, and the time in seconds."""

    @classmethod
    def of(cls, rows: pd.DataFrame) -> Self:
        """The rows of a table that can have neighbours."""
        time, lon, lat = (row_values(rows, name) for name in ("time", "lon", "lat"))
        index = np.flatnonzero(np.isfinite(time + lon + lat) & ~coarse_times(rows))
        places = np.column_stack([cartesian(lon[index], lat[index]), time[index]])
        # Up to a millimetre, drawn from the id, settles ties between rows at one spot whatever
        # their order, and keeps the search fast where there are thousands of them.
        hashes = pd.util.hash_array(rows["id"].to_numpy(object)[index], categorize=False)
        places[:, 0] += hashes / 2.0**64 / 1000
        order = np.lexsort((hashes, places[:, 3]))
        return cls(index[order], places[order])

    def __len__(self) -> int:
        return len(self.index)

    def in_widths_of(self, scale: Scale) -> Floats:
        """The places and times, in units of a scale's widths."""
        return self.places / [scale.metres, scale.metres, scale.metres, scale.seconds]

    def links(self, scale: Scale) -> "csr_array":
        """The weight of each sighting's neighbours at this scale."""
        return nearest_links(self.in_widths_of(scale), scale.most_neighbours)


def nearest_links(points: Floats, most: int) -> "csr_array":
    """A square matrix of Gaussian weights from each point to its nearest others."""
    from scipy.sparse import csr_array
    from scipy.spatial import KDTree

    tree = KDTree(points, balanced_tree=False)
    weights, others, counts = [], [], []
    for start in range(0, len(points), QUERIES_PER_BATCH):
        batch = points[start : start + QUERIES_PER_BATCH]
        distance, other = tree.query(batch, k=most + 1, distance_upper_bound=REACH)
        linked = np.isfinite(distance) & (other != start + np.arange(len(batch))[:, None])
        weights.append(np.exp(-0.5 * distance[linked] ** 2).astype(np.float32))
        others.append(other[linked].astype(np.int32))
        counts.append(linked.sum(axis=1))
    offsets = offsets_of(np.concatenate(counts)).astype(np.int32)
    content = np.concatenate(weights), np.concatenate(others), offsets
    return csr_array(content, shape=(len(points), len(points)))
