"""Pairing a submission with a label table, by id."""

from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.cli.scoring import columns
from skyfold.cli.scoring.match import Columns, Match
from skyfold.cli.scoring.units import describe_rows
from skyfold.errors import InputError
from skyfold.layouts.staging import unique_ids
from skyfold.settings import some
from skyfold.tables import Table, normalise, read_table


def match_table(path: Path, truth_path: Path, named: Columns) -> Match:
    submission = read_table(path, [named.id] if named.id else [])
    truth = read_table(truth_path, [name for name in named if name])
    id_name = named.id or columns.id_column(submission, truth)
    ids, true_ids = unique_ids(submission, id_name), unique_ids(truth, id_name)
    in_truth = pd.Index(true_ids).get_indexer(ids)
    if (in_truth < 0).all():
        cause = f"none of its ids, such as '{ids[0]}', is in {truth_path}"
        raise InputError(f"{path}: {cause}, whose first is '{true_ids[0]}'")

    labels, outputs, classify = _labels(submission, truth, id_name, named.target)
    labelled = labels.notna().to_numpy()
    scored = (in_truth >= 0) & labelled[in_truth]
    if not scored.any():
        raise InputError(f"{truth_path}: the label is blank for every row of {path}")
    # Sorting makes the intervals independent of the order of rows in both files.
    ours = ids[scored].sort_values().index.to_numpy()
    y = labels.to_numpy()[in_truth[ours]]
    if classify:
        present = set(y)
        outputs = [name for name in outputs if name in present]
        y = pd.Index(outputs).get_indexer(y)
    unused = [name for name in columns.others(submission, id_name) if name not in outputs]
    why = "no scored row is of such a class" if classify else f"'{outputs[0]}' is the prediction"
    return Match(
        describe_rows(truth, named).iloc[in_truth[ours]],
        np.column_stack([submission.numbers(name, blank_ok=False) for name in outputs])[ours],
        {str(labels.name): y},
        {
            "no_label": ids[~scored].tolist(),
            "no_prediction": true_ids[labelled & ~true_ids.isin(ids)].tolist(),
        },
        outputs if classify else [],
        [f"Columns not scored, as {why}: {some(unused, 12)}."] if unused else [],
    )


def _labels(
    submission: Table, truth: Table, id_name: str, target: str | None
) -> tuple[pd.Series, list[str], bool]:
    """The labels, the submission's columns that predict them, and whether those are classes."""
    outputs = columns.others(submission, id_name)
    if not outputs:
        raise InputError(f"{submission.path}: has ids but no column of predictions")
    if not target and columns.is_one_hot(truth, outputs):
        return _one_hot_labels(truth, outputs), outputs, True
    target = target or columns.target_column(submission, truth, id_name)
    text = truth.text(target, blank_ok=True)
    classes = columns.named_classes(text, outputs)
    if len(outputs) > 1 and classes.notna().any():
        for position in np.flatnonzero(text.notna() & classes.isna())[:1]:
            cause = f"the class '{text[position]}' has no column in {submission.path}"
            raise truth.error(position, cause)
        return classes.rename(target), outputs, True
    if truth.kind(target) == "text":
        wanted = some(sorted(text.dropna().unique()))
        cause = f"'{target}' holds classes, so a column of probabilities is needed for each"
        raise InputError(f"{submission.path}: {cause}: {wanted}")
    if len(outputs) > 1:
        outputs = [name for name in outputs if normalise(name) == normalise(target)]
    if not outputs:
        cause = f"no column is named after '{target}' of {truth.path}, or after a class in it"
        raise InputError(f"{submission.path}: {cause}; rename the one that predicts it")
    return pd.Series(truth.numbers(target), name=target), outputs, False


def _one_hot_labels(truth: Table, classes: list[str]) -> pd.Series:
    marks = np.column_stack([truth.numbers(name) == 1 for name in classes])
    for position in np.flatnonzero(marks.sum(axis=1) > 1)[:1]:
        raise truth.error(position, "this row is marked as more than one class")
    labels = pd.Series(np.array(classes)[marks.argmax(axis=1)], name="class")
    return labels.where(marks.any(axis=1))
