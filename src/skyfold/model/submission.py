"""Predictions under the headers of a task's submission."""

from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.config.description import Description
from skyfold.learn.arrays import Array
from skyfold.model.feature_tables import read_places, without_problems
from skyfold.tables import normalise, read_table


def as_submission(ids: pd.Series, predicted: Array, description: Description) -> pd.DataFrame:
    """A class that only the sample submission knows gets zeros."""
    columns = {
        **dict(zip(description.outputs, predicted.T, strict=True)),
        description.id: ids.array,
    }
    absent = np.zeros(len(ids))
    return pd.DataFrame({header: columns.get(name, absent) for name, header in description.headers})


def detail_header(name: str, description: Description) -> str:
    """The header of a further column of the predictions, which gives way to the submission's."""
    taken = {normalise(header) for _, header in description.headers}
    return f"{name}_detail" if normalise(name) in taken else name


def read_test(
    description: Description, rows: Path, predictions: Path, labels: Path | None
) -> pd.DataFrame:
    """The test rows that were judged, with `y`, `predicted` (an array each) and any interval."""
    test, headers = read_places(rows), dict(description.headers)
    label = pd.read_parquet(labels)["label"] if labels else pd.Series(np.nan, test.index)
    numbered = {name: number for number, name in enumerate(description.classes)}
    test["y"] = label.map(numbered) if description.classes else label
    table = read_table(predictions, [headers[description.id]])
    at = pd.Index(table.text(headers[description.id])).get_indexer(test["id"])
    outputs = [table.numbers(headers[name])[at] for name in description.outputs]
    test["predicted"] = list(np.column_stack(outputs))
    for end in () if description.classes else ("lower", "upper"):
        test[end] = table.numbers(detail_header(end, description))[at]
    return without_problems(test)


def read_probabilities(path: Path, description: Description) -> pd.DataFrame:
    """A file of predictions as a column per class, by id."""
    headers = dict(description.headers)
    table = read_table(path, [headers[description.id]])
    columns = {name: table.numbers(headers[name]) for name in description.classes}
    return pd.DataFrame(columns, table.text(headers[description.id]))


def with_every_number(
    predictions: pd.DataFrame, rows: pd.DataFrame, description: Description, usual: float
) -> pd.DataFrame:
    """The submission's columns. A blank takes its series' last estimate, or else `usual`."""
    submission = predictions[[header for _, header in description.headers]]
    if description.classes or not description.series:
        return submission
    header = dict(description.headers)[description.target]
    ordered = rows.assign(value=submission[header]).sort_values("time", kind="stable")
    filled = ordered.groupby(description.series)["value"].ffill().fillna(round(usual, 8))
    return submission.assign(**{header: filled})


def in_form(submission: pd.DataFrame, description: Description) -> pd.DataFrame:
    """With the one column that a template asks for, if it does."""
    if not (answer := description.answer):
        return submission
    headers, header = dict(description.headers), answer["header"]
    if answer["form"] == "whole":
        return submission.assign(**{header: submission[header].round().astype(int)})
    if answer["form"] == "label":
        best = submission[[headers[name] for name in description.classes]].to_numpy().argmax(axis=1)
        values = np.array(description.classes)[best]
    else:
        values = submission[headers[answer["class"]]].to_numpy()
    return submission[[headers[description.id]]].assign(**{header: values})
