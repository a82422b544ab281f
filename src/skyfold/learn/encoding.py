"""From a feature table to the matrix that a learner sees."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array

MOST_CATEGORIES = 32
_LEVELS = np.linspace(0.005, 0.995, 100)
_NORMAL_SCORES = np.array([NormalDist().inv_cdf(level) for level in _LEVELS])


@dataclass
class Encoder:
    """Numbers as they are, then an indicator per category. Constant columns are left out."""

    numbers: list[str]
    categories: dict[str, list[str]]

    @classmethod
    def fit(cls, table: pd.DataFrame) -> Self:
        numeric = table.select_dtypes(["number", "bool"])
        varies = (numeric.max() > numeric.min()) | (numeric.isna().any() & numeric.notna().any())
        categories = {}
        for name in table.columns.difference(numeric.columns, sort=False):
            counts = table[name].value_counts().sort_index()
            # A value seen once is an identifier, not a category.
            common = counts[(counts > 1) & (counts < len(table))].nlargest(MOST_CATEGORIES)
            if len(common):
                categories[name] = common.index.tolist()
        return cls(numeric.columns[varies.to_numpy(bool)].tolist(), categories)

    @property
    def sources(self) -> list[str]:
        """The table's column behind each column of the matrix."""
        return [*self.numbers, *(name for name, values in self.categories.items() for _ in values)]

    def transform(self, table: pd.DataFrame) -> Array:
        indicators = [
            table[name].to_numpy(object)[:, None] == np.array(values, object)
            for name, values in self.categories.items()
        ]
        matrix = np.hstack([table[self.numbers].to_numpy(np.float32), *indicators])
        matrix[np.isinf(matrix)] = np.nan
        return matrix


def fit_scaling(x: Array, method: str) -> dict[str, Array]:
    """Medians to fill gaps with, then either moments or quantiles."""
    fill = np.nan_to_num(pd.DataFrame(x).median().to_numpy(float))
    filled = np.where(np.isnan(x), fill, x)
    if method == "quantile":
        return {"fill": fill, "quantiles": np.quantile(filled, _LEVELS, axis=0).T}
    spread = filled.std(axis=0)
    return {"fill": fill, "mean": filled.mean(axis=0), "spread": np.where(spread > 0, spread, 1)}


def scale(x: Array, scaling: dict[str, Array]) -> Array:
    filled = np.where(np.isnan(x), scaling["fill"], x)
    if "mean" in scaling:
        return np.asarray((filled - scaling["mean"]) / scaling["spread"])
    # Interpolating from both ends gives a run of tied quantiles its middle score.
    return np.column_stack(
        [
            np.interp(column, knots, _NORMAL_SCORES) / 2
            - np.interp(-column, -knots[::-1], _NORMAL_SCORES) / 2
            for column, knots in zip(filled.T, scaling["quantiles"], strict=True)
        ]
    )
