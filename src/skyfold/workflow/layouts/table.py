"""The `table` layout: the user's own features."""

from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.tables import Table
from skyfold.workflow.description import Description
from skyfold.workflow.layouts.columns import choose_columns, read_column
from skyfold.workflow.layouts.labels import merged_spellings, respell
from skyfold.workflow.layouts.staging import Dataset, Rows, Staging, unique_ids

MOST_CLASSES = 200


def read(source: dict[str, Any], staging: Staging) -> Dataset:
    roles = [source[key] for key in ("id", "target", "time", "group") if source[key]]
    position = list((source["position"] or {}).values())
    train = staging.read(Path(source["train"]), [*roles, *position, *source["ignore"]])
    description = Description(
        "table", source["id"], source["target"], time=source["time"], position=source["position"]
    )
    description.columns, notes = choose_columns(train, [*roles, *source["ignore"]])
    if _is_classified(train, source["target"], source["target_type"]):
        description.classes = _classes(train, source["target"])
        notes += merged_spellings(_class_names(train, source["target"], blank_ok=False))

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
    return Dataset(description, splits, facts, notes)


def typed_rows(
    table: Table, description: Description, needs_time: bool = True
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Where and when each row is, and its features, typed as in training."""
    rows = pd.DataFrame({"id": unique_ids(table, description.id)})
    if description.time:
        with nullcontext() if needs_time else suppress(InputError):
            rows["time"] = table.times(description.time)
    for axis, name in (description.position or {}).items():
        rows[axis] = table.numbers(name)
        for position in np.flatnonzero(rows[axis].abs() > {"lon": 360, "lat": 90}[axis])[:1]:
            raise table.error(position, f"{name} is {rows[axis][position]:g}, not in degrees")
    columns = {name: read_column(table, name, how) for name, how in description.columns.items()}
    features = pd.DataFrame(columns, index=pd.Index(rows["id"]))
    features.attrs["sets"] = {"columns": list(features.columns)}
    return rows, features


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
    if len(classes) > max(10, len(train) / 2):
        cause = f"'{target}' is text that seldom repeats, such as '{classes[0]}'"
        raise InputError(f"{train.path}: {cause}; if it is a number, write it without a unit")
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
