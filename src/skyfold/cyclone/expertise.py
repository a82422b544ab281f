"""Which winds each expert of the distributed model answers for, and learns from."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.scale import LOWER_BOUNDS, category


@dataclass(frozen=True)
class Expertise:
    """The range of winds that one expert learns."""

    categories: list[str]
    storms: int
    low: float
    high: float
    """The expert learns from winds of at least `low` and under `high`."""

    def covers(self, winds: NDArray[Any]) -> NDArray[np.bool_]:
        """Which of these winds are in the range."""
        return np.asarray((winds + 0.5 >= self.low) & (winds + 0.5 < self.high))


def divide_scale(
    winds: NDArray[Any], storms: NDArray[Any], least_storms: int, overlap: float
) -> list[Expertise]:
    """Each expert also learns from the nearest `overlap` of both its neighbours' ranges.

    From the strongest down, a category that too few storms reach is merged with the next.
    """
    found = category(winds)

    def count(names: list[str]) -> int:
        return len(np.unique(storms[np.isin(found, names)]))

    runs: list[list[str]] = [[]]
    for name in reversed(LOWER_BOUNDS):
        if count(runs[0]) >= least_storms:
            runs.insert(0, [])
        runs[0].insert(0, name)
    if len(runs) > 1 and count(runs[0]) < least_storms:
        runs[:2] = [runs[0] + runs[1]]

    edges = [*(LOWER_BOUNDS[run[0]] for run in runs), float(winds.max()) + 1]
    reach = overlap * np.pad(np.diff(edges), 1)
    return [
        Expertise(run, count(run), float(edges[at] - reach[at]), edges[at + 1] + reach[at + 2])
        for at, run in enumerate(runs)
    ]
