"""Telling which rows are unlike the training data, and in which features."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array, State
from skyfold.learn.encoding import MOST_CATEGORIES, array_columns

_NAMED = 3
_FAR = 1.0
"""In widths of the training range, beyond its ends."""


def fit_novelty(table: pd.DataFrame) -> State:
    """The ranges, gaps and categories of the training features."""
    table = table.drop(columns=array_columns(table))
    numbers = table.select_dtypes("number").dropna(axis=1, how="all")
    texts = {name: table[name].dropna().unique() for name in table.select_dtypes(exclude="number")}
    novelty = {
        "columns": numbers.columns.tolist(),
        "limits": numbers.quantile([0, 0.01, 0.99, 1]).to_numpy(float).tolist(),
        "complete": numbers.notna().all().tolist(),
        "categories": {k: sorted(v) for k, v in texts.items() if len(v) <= MOST_CATEGORIES},
        "complete_texts": [name for name in texts if table[name].notna().all()],
    }
    rare, _ = _departures(novelty, table)
    return {**novelty, "most_rare": float(np.quantile(rare.sum(axis=1), 0.99))}


def unusual_features(novelty: State, table: pd.DataFrame) -> Array:
    """For each row, the features that make it unusual, or an empty string.

    A row is unusual if it has more features in the outer 1% than 99% of training rows do, or one
    value far outside the training range, or a gap or a category that training never had.
    """
    rare, beyond = _departures(novelty, table)
    filled = novelty.get("complete_texts", [])
    names = np.array([*novelty["columns"], *novelty["categories"], *filled], object)
    unseen = [
        (table[name].notna() & ~table[name].isin(known)).to_numpy()
        for name, known in novelty["categories"].items()
    ]
    unseen += [table[name].isna().to_numpy() for name in filled]
    crowded = rare & (rare.sum(axis=1) > max(novelty["most_rare"], 1))[:, None]
    blame = np.column_stack([np.where(beyond > 0.5, 1 + beyond, crowded * (1 + beyond)), *unseen])
    reasons = np.full(len(table), "", object)
    for row in np.flatnonzero(blame.any(axis=1)):
        worst = np.argsort(-blame[row], kind="stable")[:_NAMED]
        reasons[row] = ", ".join(names[worst[blame[row, worst] > 0]])
    return reasons


def far_columns(novelty: State, table: pd.DataFrame, readings: Mapping[str, Any]) -> str:
    """In words, the user's columns of which most values are far outside the training range.

    `readings` has the offset that was taken off each number.
    """
    found, x = [], table[novelty["columns"]].to_numpy(float)
    columns = zip(novelty["columns"], x.T, *novelty["limits"][::3], strict=True)
    for name, column, least, most in columns:
        if isinstance(offset := readings.get(name, ""), str) or least == most:
            continue
        values, reach = column[~np.isnan(column)], _FAR * (most - least)
        if 2 * np.count_nonzero((values < least - reach) | (values > most + reach)) > len(values):
            typical, low, high = (
                f"{each + offset:.6g}" for each in (np.median(values), least, most)
            )
            found.append(f"'{name}' is typically {typical}, and was {low} to {high} in training")
    return "; ".join(found[:_NAMED])


def _departures(novelty: State, table: pd.DataFrame) -> tuple[Array, Array]:
    """Whether each value is in the outer 1%, and by how many ranges it is outside the range."""
    x = table[novelty["columns"]].to_numpy(np.float32)
    least, low, high, most = np.array(novelty["limits"], np.float32).reshape(4, -1)
    beyond = np.maximum(least - x, x - most).clip(0) / np.maximum(most - least, 1e-12)
    return (x < low) | (x > high), np.where(np.isnan(x), novelty["complete"], beyond)
