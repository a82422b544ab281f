"""Which frames a network learns from, how often, and which tell it when to stop."""

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array


class BalancedSampler:
    """Draws a wind speed, then a storm that had it, then one of that storm's frames at it."""

    def __init__(self, winds: Array, storms: Array) -> None:
        frames = pd.DataFrame({"speed": winds.round(), "storm": storms})
        alike = frames.groupby(["speed", "storm"]).transform("size")
        shares = 1 / (alike * frames.groupby("speed")["storm"].transform("nunique"))
        self.chances: Array = (shares / shares.sum()).to_numpy()
        self._order = np.argsort(frames["speed"].to_numpy(), kind="stable")
        self._edges = np.cumsum(self.chances[self._order])[:-1]

    def draw(self, size: int, random: np.random.Generator) -> Array:
        """One draw from each of `size` equal slices, so that every batch spans the speeds."""
        places = (random.permutation(size) + random.random(size)) / size
        return np.asarray(self._order[np.searchsorted(self._edges, places)])


def bootstrap(winds: Array, random: np.random.Generator) -> Array:
    """Rows drawn with replacement within each wind speed, so that none is lost."""
    speeds = pd.Series(winds).groupby(winds.round()).indices.values()
    return np.concatenate([random.choice(rows, len(rows)) for rows in speeds])


def stopping_rows(winds: Array, storms: Array, share: float, random: np.random.Generator) -> Array:
    """The rows of about `share` of the storms, never those with the least or the greatest wind."""
    names = np.unique(storms)
    spare = np.setdiff1d(names, storms[[winds.argmin(), winds.argmax()]])
    count = max(1, round(share * len(names))) if share else 0
    return np.isin(storms, random.permutation(spare)[:count])
