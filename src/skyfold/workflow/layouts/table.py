"""The `table` layout: the user's own features."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.tables import Table, normalise
from skyfold.workflow.description import Description
from skyfold.workflow.layouts.labels import respell, spelling_key
from skyfold.workflow.layouts.staging import Dataset, Rows, Staging, unique_ids

MOST_CLASSES = 200


def read(source: dict[str, Any], staging: Staging) -> Dataset:
    roles = [source[key] for key in ("id", "target", "time", "group") if source[key]]
    position = list((source["position"] or {}).values())
    train = staging.read(Path(source["train"]), [*roles, *position, *source["ignore"]])
    description = Description(
        "table", source["id"], source["target"], time=source["time"], position=source["position"]
    )
    notes = _choose_columns(train, description, [*roles, *source["ignore"]])
    if _is_classified(train, source["target"], source["target_type"]):
        description.classes = _classes(train, source["target"])

    tables = {"train": train}
    if source["test"]:
        tables["test"] = staging.read(Path(source["test"]), [source["id"]])
    splits = {}
    for split, table in tables.items():
        rows, features = typed_rows(table, description)
        shards = {split: (staging.write(split, features), len(rows))}
        labels = None
        if table.has(description.target):
            labels = _labels(table, description, blank_ok=split == "test").to_frame("label")
            if split == "train" and source["group"]:
                labels["group"] = table.text(source["group"]).str.lower()
        splits[split] = Rows(table.path, rows, shards, labels)
    facts = ["columns", *(key for key in ("time", "position") if source[key])]
    if not (source["time"] and source["position"]):
        facts.append("no_neighbours")
    return Dataset(description, splits, facts, notes)


def typed_rows(table: Table, description: Description) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Where and when each row is, and its features, typed as in training."""
    for name in description.columns:
        if not table.has(name):
            cause = f"has no column '{name}', which is a feature in training"
            raise InputError(f"{table.path}: {cause}; add it here, or list it under 'ignore'")
    rows = pd.DataFrame({"id": unique_ids(table, description.id)})
    if description.time:
        rows["time"] = table.times(description.time)
    for axis, name in (description.position or {}).items():
        rows[axis] = table.numbers(name)
        for position in np.flatnonzero(rows[axis].abs() > {"lon": 360, "lat": 90}[axis])[:1]:
            raise table.error(position, f"{name} is {rows[axis][position]:g}, not in degrees")
    features = pd.DataFrame(
        {
            name: table.numbers(name).astype(np.float32)
            if kind == "number"
            else table.text(name, blank_ok=True).map(spelling_key, "ignore").astype("str").array
            for name, kind in description.columns.items()
        },
        index=pd.Index(rows["id"]),
    )
    features.attrs["sets"] = {"columns": list(features.columns)}
    return rows, features


def _choose_columns(train: Table, description: Description, taken: list[str]) -> list[str]:
    left_out: dict[str, list[str]] = {}
    for name in train.columns:
        if normalise(name) in map(normalise, taken):
            continue
        kind = train.kind(name)
        if kind in ("time", "empty"):
            left_out.setdefault("times" if kind == "time" else "empty", []).append(name)
        elif _identifies_rows(train, name, kind):
            left_out.setdefault("identifiers", []).append(name)
        else:
            description.columns[name] = kind
    if not description.columns:
        raise InputError(f"{train.path}: no column is left to serve as a feature")
    return [f"Not used as features ({why}): {', '.join(names)}." for why, names in left_out.items()]


def _identifies_rows(train: Table, name: str, kind: str) -> bool:
    """Text that never repeats, or a count of the rows: either could give their order away."""
    if len(train) < 20:
        return False
    if kind == "text":
        values = train.text(name, blank_ok=True)
        return bool(values.notna().all() and values.is_unique)
    numbers = train.numbers(name)
    return bool(numbers[0] in (0, 1) and (np.diff(numbers) == 1).all())


def _is_classified(train: Table, target: str, stated: str | None) -> bool:
    if stated:
        return stated == "class"
    if train.kind(target) != "number" or _is_boolean(train, target):
        return True
    if (train.numbers(target, blank_ok=False) % 1).any():
        return False
    advice = "set 'target_type: class' or 'target_type: number'"
    raise InputError(f"{train.path}: '{target}' holds whole numbers, so {advice}")


def _is_boolean(train: Table, target: str) -> bool:
    return bool(train.text(target).str.lower().isin(["true", "false"]).all())


def _classes(train: Table, target: str) -> list[str]:
    classes = sorted(respell(_class_names(train, target, blank_ok=False)).unique())
    if not 2 <= len(classes) <= MOST_CLASSES:
        cause = f"'{target}' has {len(classes)} class(es); from 2 to {MOST_CLASSES} are supported"
        raise InputError(f"{train.path}: {cause}")
    return classes


def _class_names(table: Table, target: str, blank_ok: bool) -> pd.Series:
    # A column of whole numbers that has been through a float is saved as 1.0, 2.0.
    return table.text(target, blank_ok=blank_ok).str.replace(r"^(-?\d+)[.,]0$", r"\1", regex=True)


def _labels(table: Table, description: Description, blank_ok: bool) -> pd.Series:
    if description.classes:
        return respell(_class_names(table, description.target, blank_ok), description.classes)
    return pd.Series(table.numbers(description.target, blank_ok=blank_ok))
