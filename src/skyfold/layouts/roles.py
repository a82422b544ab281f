"""The columns of a training table that shape its folds and weigh its rows."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.layouts.copies import originals
from skyfold.layouts.labels import groups_of
from skyfold.tables import Table

MOST_FOLDS = 100


def add_roles(
    labels: pd.DataFrame, table: Table, features: pd.DataFrame, task: dict[str, Any]
) -> list[str]:
    """Give the labels any `group`, `copy`, `fold` and `weight`. Returns notes."""
    notes, known = [], labels["label"].notna()
    if task["group"]:
        labels["group"] = groups_of(table, task["group"], labels["label"]).str.lower()
    if (first := originals(features, labels["label"])) is not None:
        labels["copy"] = first
        count = len(labels) - labels["copy"].nunique()
        notes.append(f"{count} rows repeat another's features, and are held out with it.")
    if name := task["fold"]:
        labels["fold"] = groups_of(table, name, labels["label"]).str.lower()
        if not 2 <= (count := labels["fold"][known].nunique()) <= MOST_FOLDS:
            cause = f"'{name}' has {count} fold(s); from 2 to {MOST_FOLDS} are supported"
            raise InputError(f"{table.path}: {cause}")
        for key, what in {"group": "the same group", "copy": "the same features"}.items():
            if key in labels:
                usual = labels[known].groupby(key)["fold"].transform("first").reindex(labels.index)
                cause = f"a row with {what} is in another fold, so the score would leak"
                table.refuse(known & (labels["fold"] != usual), partial(_say, cause))
    if name := task["weight"]:
        labels["weight"] = weight = table.numbers(name)
        table.refuse(known & ~(weight >= 0), lambda _: f"'{name}' must be a number from 0 up")
        if not np.nansum(weight[known]):
            raise InputError(f"{table.path}: every weight in '{name}' is 0")
    return notes


def _say(cause: str, _: int) -> str:
    return cause
