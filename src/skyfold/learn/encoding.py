"""From a feature table to the matrix that a learner sees."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from statistics import NormalDist
from typing import Self

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.learn.arrays import Array
from skyfold.settings import unknown

MOST_CATEGORIES = 32
_MEDIAN_ROWS = 1000
_LEVELS = np.linspace(0.005, 0.995, 100)
_NORMAL_SCORES = np.array([NormalDist().inv_cdf(level) for level in _LEVELS])


@dataclass
class Encoder:
    """Numbers as they are, then an indicator per category. Constant columns are left out."""

    numbers: list[str]
    categories: dict[str, list[str]]
    arrays: list[str] = field(default_factory=list)
    """For a network: the array columns, whose cells then make the matrix as they are."""

    @classmethod
    def fit(cls, table: pd.DataFrame) -> Self:
        """Choose the columns and categories that tell these rows apart."""
        numeric = table.select_dtypes(["number", "bool"])
        x = numeric.to_numpy(np.float32)
        gaps = np.isnan(x)
        varies = varying_columns(x) | (gaps.any(axis=0) & ~gaps.all(axis=0))
        categories = {}
        for name in table.columns.difference([*numeric, *array_columns(table)], sort=False):
            counts = table[name].value_counts().sort_index()
            # A value seen once is an identifier, not a category.
            common = counts[(counts > 1) & (counts < len(table))].nlargest(MOST_CATEGORIES)
            if len(common):
                categories[name] = common.index.tolist()
        return cls(numeric.columns[varies].tolist(), categories)

    @property
    def sources(self) -> list[str]:
        """The table's column behind each column of the matrix."""
        return [*self.numbers, *(name for name, values in self.categories.items() for _ in values)]

    def transform(self, table: pd.DataFrame) -> Array:
        """The matrix, with NaN for gaps and infinities."""
        if self.arrays:
            return np.asarray(table[self.arrays], object)
        indicators = [
            table[name].to_numpy(object)[:, None] == np.array(values, object)
            for name, values in self.categories.items()
        ]
        matrix = np.hstack([table[self.numbers].to_numpy(np.float32), *indicators])
        matrix[np.isinf(matrix)] = np.nan
        return matrix


def array_columns(table: pd.DataFrame) -> list[str]:
    """The columns whose cells each hold the bytes of an array: a frame, or a track's steps."""
    untyped = table.columns[table.dtypes == np.dtype(object)] if len(table) else ()
    return [name for name in untyped if isinstance(table[name].iloc[0], bytes)]


def varying_columns(x: Array) -> Array:
    """Which columns have two different known values."""
    return np.asarray(np.fmax.reduce(x) > np.fmin.reduce(x))


def matching(names: Iterable[str], patterns: list[str]) -> list[bool]:
    """Which of these columns are named, outright or by a pattern such as `eye_*`."""
    names = list(names)
    found = [[name == p or fnmatchcase(str(name), p) for name in names] for p in patterns]
    for pattern, hits in zip(patterns, found, strict=True):
        if not any(hits):
            raise InputError(f"config: {unknown('feature column', pattern, names)}")
    return [any(hits) for hits in zip(*found, strict=True)]


def fit_scaling(x: Array, method: str) -> dict[str, Array]:
    """Medians to fill gaps with, then either moments or quantiles."""
    # Imported here, as predicting needs only the arrays, and the import takes a second.
    from sklearn.impute import SimpleImputer

    imputer = SimpleImputer(strategy=_upper_median).fit(x[:: 1 + len(x) // _MEDIAN_ROWS])
    fill = imputer.statistics_.astype(x.dtype)
    filled = np.where(np.isnan(x), fill, x)
    if method == "quantile":
        # QuantileTransformer cannot take these levels, and has no more of its own than rows.
        return {"fill": fill, "quantiles": np.quantile(filled, _LEVELS, axis=0).T}
    spread = np.where(varying_columns(filled), filled.std(axis=0, dtype=float), 1)
    return {"fill": fill, "mean": filled.mean(axis=0, dtype=float), "spread": spread}


def _upper_median(known: Array) -> float:
    """A value that occurs, so that a gap in a column of codes becomes a code."""
    return float(np.sort(known)[len(known) // 2]) if len(known) else 0.0


def scale(x: Array, scaling: dict[str, Array]) -> Array:
    """Fill the gaps and scale, by what `fit_scaling` found."""
    filled = np.where(np.isnan(x), scaling["fill"], x)
    if "mean" in scaling:
        centred = filled - scaling["mean"]
        return np.asarray(np.divide(centred, scaling["spread"], out=centred))
    return np.array(list(map(_normal_scores, filled.T, scaling["quantiles"]))).T


def _normal_scores(column: Array, knots: Array) -> Array:
    scores = np.interp(column, knots, _NORMAL_SCORES)
    if (knots[1:] > knots[:-1]).all():
        return np.asarray(scores)
    # Interpolating from both ends gives a run of tied quantiles its middle score.
    return np.asarray(scores / 2 - np.interp(-column, -knots[::-1], _NORMAL_SCORES) / 2)
