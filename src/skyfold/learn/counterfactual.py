"""The smallest plausible change to a row that makes a model decide otherwise."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array

DONORS = 8
SHORTER_STEPS = 24

Decide = Callable[[pd.DataFrame], tuple[Array, Array]]
"""From a feature table to each row's decision, and its distance from any other decision."""


def smallest_change(
    row: pd.DataFrame, unlike: pd.DataFrame, training: pd.DataFrame, decide: Decide, most: int
) -> pd.DataFrame | None:
    """`row` with at most `most` values changed so that its decision does, or None.

    `unlike` are training rows that get another decision. The nearest of them lend their values
    one at a time, all from the same row, until the decision flips. Each number then goes back
    towards its old value as far as the flip allows, through values that `training` has. Size is
    the number of features first, then the share of rows that lie between old and new.
    """
    pool = pd.concat([row, unlike, training], ignore_index=True)
    search = _Search(pool, _ranks(pool), decide, decide(row)[0][0])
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
        """The smallest of the recipes that flip the decision, and how near each one comes."""
        decisions, margins = self.decide(self.table(recipes))
        flips = recipes[decisions != self.decision]
        return flips[self.gaps(flips).sum(axis=1).argmin()] if len(flips) else None, margins

    def borrow(self, donors: Array, most: int) -> Array | None:
        recipes = np.zeros((len(donors), self.ranks.shape[1]), int)
        offered = (self.gaps(donors[:, None]) > 0) & ~np.isnan(self.ranks[donors])
        for _ in range(most):
            donor, column = np.nonzero(offered & (recipes == 0))
            if not len(donor):
                break
            trials = recipes[donor]
            trials[np.arange(len(donor)), column] = donors[donor]
            found, margins = self.try_out(trials)
            if found is not None:
                return found
            best = pd.Series(margins).groupby(donor).idxmin()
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
