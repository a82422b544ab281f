"""The `table` layout: the user's own features."""

from collections.abc import Iterator
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skyfold.config.description import Description
from skyfold.errors import InputError
from skyfold.layouts.base import Layout, Part, Request
from skyfold.layouts.columns import choose_columns, read_column
from skyfold.layouts.labels import in_order, merged_spellings, respell
from skyfold.layouts.missing import blank_codes, ranges_of, refuse_codes
from skyfold.layouts.roles import add_roles
from skyfold.layouts.staging import Dataset, SplitData, Staging, unique_ids
from skyfold.tables import Table, iter_table, normalise

MOST_CLASSES = 200
_ROWS_AT_ONCE = 25_000
_PROBE_ROWS = 9
"""Too few for the last to be taken for a row of totals."""


class OwnTable(Layout):
    """Every column without a role is a feature."""

    def read(self, task: dict[str, Any], staging: Staging) -> Dataset:
        """Choose the feature columns, and stage them with the labels."""
        target, position = task["target"], task["position"]
        roles = [
            task[key] for key in ("id", "target", "time", "group", "fold", "weight") if task[key]
        ]
        required = [*roles, *(position or {}).values(), *task["ignore"]]
        tables = {"train": (train := staging.read(Path(task["train"]), required))}
        description = Description(
            task["layout"], task["id"], target, time=task["time"], position=position
        )
        description.missing = stated = task["missing"]
        taken = [*roles, *task["ignore"]]
        free = [name for name in train.columns if normalise(name) not in map(normalise, taken)]
        measured = [target, *(position or {}).values(), *filter(None, [task["weight"]])]
        notes = blank_codes(train, dict.fromkeys([*measured, *free]), stated)
        if stated != []:
            _check_training_codes(train, free, task)
        description.columns, left_out = choose_columns(train, taken)
        notes += left_out
        numeric = [name for name, how in description.columns.items() if not isinstance(how, str)]
        description.ranges = ranges_of(train, numeric)
        numeric += (position or {}).values()
        description.forms = train.forms(numeric, [task["time"]] if task["time"] else [])
        if _is_classified(train, target, task["target_type"]):
            description.classes = _classes(train, target)
            notes += merged_spellings(_class_names(train, target).dropna())

        if task["test"]:
            tables["test"] = test = staging.read(Path(task["test"]), [task["id"]])
            _as_in_training(test, description)
            if test.has(target):
                _check_test_labels(test, train, description)
        splits = {}
        for split, table in tables.items():
            rows, features = typed_rows(table, description)
            shards, labels = staging.write_columns(split, rows["id"], features), None
            if table.has(target):
                labels = _labels(table, description).to_frame("label")
                notes += add_roles(labels, table, features, task) if split == "train" else ()
            splits[split] = SplitData(table.path, rows, shards, labels)
            if split == "train":
                _probe(rows, features, description).to_parquet(staging.probe("rows.parquet"))
        traits = ["columns", *(key for key in ("time", "position") if task[key])]
        return Dataset(description, splits, traits, notes)

    def measure(self, paths: list[Path], request: Request) -> Iterator[Part]:
        """The feature columns of new rows, a chunk at a time."""
        for path in paths:
            for table in iter_table(path, [request.description.id], _ROWS_AT_ONCE):
                _as_in_training(table, request.description)
                rows, features = typed_rows(table, request.description, request.needs_time)
                yield rows, {"columns": features}


def _check_training_codes(train: Table, free: list[str], task: dict[str, Any]) -> None:
    target, labels = task["target"], None
    numeric = [name for name in free if train.kind(name) == "number"]
    if train.kind(target) != "number" or task["target_type"] == "class":
        labels = _class_names(train, target)
    else:
        numeric.insert(0, target)
    refuse_codes(train, numeric, task["missing"], labels=labels)


def _as_in_training(table: Table, description: Description) -> None:
    """Read new rows with the forms and codes of training, and refuse other codes."""
    table.assume(description.forms)
    names = [*description.columns, *(description.position or {}).values()]
    blank_codes(table, filter(table.has, names), description.missing)
    ranges = description.ranges
    refuse_codes(table, filter(table.has, ranges), description.missing, ranges)


def _check_test_labels(test: Table, train: Table, description: Description) -> None:
    target, stated = description.target, description.missing
    blank_codes(test, [target], stated)
    if description.classes:
        labels = _labels(test, description)
        refuse_codes(test, [], stated, {}, labels.mask(labels.isin(description.classes)))
    else:
        refuse_codes(test, [target], stated, ranges_of(train, [target]))


def _probe(rows: pd.DataFrame, features: pd.DataFrame, description: Description) -> pd.DataFrame:
    """Some rows that are close in time, without their ids or labels."""
    chosen = rows.sort_values("time", kind="stable") if description.time else rows
    at = chosen.index[:_PROBE_ROWS]
    probe = features.iloc[at].reset_index(drop=True)
    for name, reading in description.columns.items():
        if not isinstance(reading, str):
            probe[name] = probe[name].astype(float) + reading
    for axis, name in (description.position or {}).items():
        probe[name] = rows[axis].to_numpy()[at]
    if description.time:
        probe[description.time] = pd.to_datetime(rows["time"].to_numpy()[at], unit="s")
    return probe.assign(**{description.id: [f"probe {row}" for row in probe.index]})


def typed_rows(
    table: Table, description: Description, needs_time: bool = True
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Where and when each row is, and its features, typed as in training."""
    rows = pd.DataFrame({"id": unique_ids(table, description.id)})
    if description.time:
        with nullcontext() if needs_time else suppress(InputError):
            rows["time"] = table.times(description.time)
    for axis, name in (description.position or {}).items():
        rows[axis] = _degrees(table, name, {"lon": 360, "lat": 90}[axis])
    columns = {name: read_column(table, name, how) for name, how in description.columns.items()}
    return rows, pd.DataFrame(columns)


def _degrees(table: Table, name: str, most: float) -> np.ndarray:
    degrees = table.numbers(name)
    table.refuse(np.abs(degrees) > most, lambda at: f"{name} is {degrees[at]:g}, not in degrees")
    return degrees


def _is_classified(train: Table, target: str, stated: str | None) -> bool:
    if stated:
        return stated == "class"
    if train.kind(target) != "number" or _is_boolean(train, target):
        return True
    if np.nan_to_num(train.numbers(target) % 1).any():
        return False
    advice = "set 'target_type: class' or 'target_type: number'"
    raise InputError(f"{train.path}: '{target}' holds whole numbers, so {advice}")


def _is_boolean(train: Table, target: str) -> bool:
    return bool(
        train.text(target, blank_ok=True).dropna().str.lower().isin(["true", "false"]).all()
    )


def _classes(train: Table, target: str) -> list[str]:
    classes = in_order(respell(_class_names(train, target).dropna()).unique())
    if len(classes) > max(10, _class_names(train, target).count() / 2):
        cause = f"'{target}' is text that seldom repeats, such as '{classes[0]}'"
        raise InputError(f"{train.path}: {cause}; if it is a number, write it without a unit")
    if not 2 <= len(classes) <= MOST_CLASSES:
        cause = f"'{target}' has {len(classes)} class(es); from 2 to {MOST_CLASSES} are supported"
        raise InputError(f"{train.path}: {cause}")
    return classes


def _class_names(table: Table, target: str) -> pd.Series:
    # A column of whole numbers that has been through a float is saved as 1.0, 2.0.
    names = table.text(target, blank_ok=True).rename(target)
    return names.str.replace(r"^(-?\d+)[.,]0$", r"\1", regex=True)


def _labels(table: Table, description: Description) -> pd.Series:
    if description.classes:
        return respell(_class_names(table, description.target), description.classes)
    return pd.Series(table.numbers(description.target))
