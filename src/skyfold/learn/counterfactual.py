"""The smallest plausible change to a row that makes a model decide otherwise."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array

DONORS = 8
SHORTER_STEPS = 24
MOST_CHECKS = 10

Decide = Callable[[pd.DataFrame], tuple[Array, Array]]
"""From a feature table to each row's decision, and its distance from any other decision."""


def smallest_change(
    row: pd.DataFrame,
    unlike: pd.DataFrame,
    training: pd.DataFrame,
    decide: Decide,
    confirm: Callable[[pd.DataFrame], bool],
    most: int,
) -> pd.DataFrame | None:
    """`row` with at most `most` values changed so that its decision does, or None.

    `unlike` are training rows that get another decision. The nearest of them lend their values
    one at a time, all from the same row, until the decision flips. Each number then goes back
    towards its old value as far as the flip allows, through values that `training` has. Size is
    the number of features first, then the share of rows that lie between old and new.

    `decide` steers the search and may be an estimate. `confirm` has the last word on whether one
    changed row flips, and may be slow.
    """
    pool = pd.concat([row, unlike, training], ignore_index=True)
    search = _Search(pool, _ranks(pool), decide, confirm, decide(row)[0][0])
    gaps = search.gaps(np.arange(1, len(unlike) + 1)[:, None])
    donors = 1 + np.argsort(gaps.sum(axis=1), kind="stable")[:DONORS]
    recipe = search.borrow(donors, most)
    if recipe is None:
        return None
    for column in np.flatnonzero(recipe).tolist():
        recipe = search.shorten(recipe, column)
    return search.table(recipe[None]).set_axis(row.index)


def _ranks(pool: pd.DataFrame) -> Array:
    """Numbers as quantiles, categories as whole numbers, and gaps as NaN."""
    numbers = pool.select_dtypes("number").rank(pct=True)
    categories = pool.drop(columns=numbers.columns).rank(method="dense")
    return np.asarray(numbers.join(categories)[pool.columns], float)


@dataclass
class _Search:
    """A recipe gives, for each column, the row of `pool` that its value is from; 0 is unchanged."""

    pool: pd.DataFrame
    ranks: Array
    decide: Decide
    confirm: Callable[[pd.DataFrame], bool]
    decision: object

    def table(self, recipes: Array) -> pd.DataFrame:
        columns = zip(self.pool.items(), recipes.T, strict=True)
        return pd.DataFrame({name: values.array.take(rows) for (name, values), rows in columns})

    def gaps(self, recipes: Array) -> Array:
        """The size of each change, from 0 to 1, which is that of another category."""
        new, old = self.ranks[recipes, np.arange(self.ranks.shape[1])], self.ranks[0]
        gaps = np.minimum(np.abs(new - old), 1)
        return np.asarray(np.where(np.isnan(gaps), np.isnan(new) != np.isnan(old), gaps))

    def try_out(self, recipes: Array) -> tuple[Array | None, Array]:
        """The smallest recipe that is confirmed to flip, and how far each is from flipping."""
        decisions, margins = self.decide(self.table(recipes))
        distances = np.where(decisions == self.decision, margins, -margins)
        flips = np.flatnonzero(decisions != self.decision)
        if not len(flips):
            return None, distances
        flips = flips[np.argsort(self.gaps(recipes[flips]).sum(axis=1), kind="stable")]
        # From the smallest on, in growing strides, and last the one that flips most clearly.
        strides = np.geomspace(1, len(flips), MOST_CHECKS).round().astype(int) - 1
        checked = recipes[list(dict.fromkeys([*flips[strides], distances.argmin()]))]
        return next((r for r in checked if self.confirm(self.table(r[None]))), None), distances

    def borrow(self, donors: Array, most: int) -> Array | None:
        recipes = np.zeros((len(donors), self.ranks.shape[1]), int)
        offered = (self.gaps(donors[:, None]) > 0) & ~np.isnan(self.ranks[donors])
        for _ in range(most):
            donor, column = np.nonzero(offered & (recipes == 0))
            if not len(donor):
                break
            trials = recipes[donor]
            trials[np.arange(len(donor)), column] = donors[donor]
            found, distances = self.try_out(trials)
            if found is not None:
                return found
            best = pd.Series(distances).groupby(donor).idxmin()
            recipes[best.index] = trials[best]
        return None

    def shorten(self, recipe: Array, column: int) -> Array:
        ranks, rows = np.unique(self.ranks[:, column], return_index=True)
        old, new = self.ranks[[0, recipe[column]], column]
        numeric = pd.api.types.is_numeric_dtype(self.pool.iloc[:, column])
        between = rows[((ranks - old) * (new - ranks) > 0) & numeric]
        options = [0, *between[:: len(between) // SHORTER_STEPS + 1], recipe[column]]
        trials = np.tile(recipe, (len(options), 1))
        trials[:, column] = options
        found, _ = self.try_out(trials)
        return recipe if found is None else found
