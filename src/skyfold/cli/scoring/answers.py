"""Classes predicted in one column: a label, or the probability of one of two."""

import numpy as np
import pandas as pd

from skyfold.cli.scoring.columns import class_key, named_classes
from skyfold.cli.scoring.estimates import predictions
from skyfold.errors import InputError
from skyfold.layouts.labels import respell
from skyfold.settings import some
from skyfold.tables import Table
from skyfold.wording import OF_NUMBERS


def holds_classes(
    truth: Table, target: str, submission: Table, column: str, metric: str | None
) -> bool:
    """Whole numbers are classes if the metric says so, or if two of them meet probabilities."""
    if truth.kind(target) != "number":
        return truth.kind(target) == "text"
    values = pd.Series(truth.numbers(target)).dropna().unique()
    if (values % 1).any() or metric in OF_NUMBERS:
        return False
    if metric or len(values) != 2:
        return bool(metric)
    return bool(pd.Series(submission.numbers(column)).dropna().between(0, 1).all())


def true_classes(truth: Table, target: str) -> pd.Series:
    """Each row's class in one spelling, or NaN."""
    text = truth.text(target, blank_ok=True)
    if truth.kind(target) == "number":
        text = text.where(np.isfinite(truth.numbers(target)))
    # Whole numbers that have been through a float are saved as 1.0, 2.0.
    return respell(text.str.replace(r"^(-?\d+)[.,]0+$", r"\1", regex=True)).rename(target)


def is_label(table: Table, column: str, classes: list[str]) -> bool:
    """Whether the column names classes. A column of 0 and 1 is a label only for such classes."""
    cells = table.text(column, blank_ok=True).dropna()
    if table.kind(column) != "number":
        return True
    if len(classes) == 2 and class_key(column) in map(class_key, classes):
        return False
    if named_classes(cells, classes).notna().all():
        return True
    numbers = pd.Series(table.numbers(column)).dropna()
    return not (numbers % 1).any() and not (len(classes) == 2 and numbers.between(0, 1).all())


def positive_class(column: str, classes: list[str]) -> str:
    """The class that the header names, or else the one that sorts last."""
    return next((name for name in classes if class_key(name) == class_key(column)), max(classes))


def per_class(table: Table, column: str, classes: list[str], blank_ok: bool) -> pd.DataFrame:
    """A column for each class, and for each further label that the table gives."""
    if is_label(table, column, classes):
        cells = table.text(column, blank_ok=blank_ok)
        if (labels := named_classes(cells, classes)).isna().all():
            cause = f"'{column}' names none of the true classes: {some(classes)}"
            raise InputError(f"{table.path}: {cause}")
        labels = labels.astype("str").fillna(respell(cells))
        names = [*classes, *sorted(set(labels.dropna()) - set(classes))]
        return pd.DataFrame({name: labels == name for name in names}, dtype=float)[labels.notna()]
    if len(classes) != 2:
        cause = f"one probability needs two classes, and the truth has {some(classes)}"
        raise InputError(f"{table.path}: {cause}; give a label, or a column for each class")
    given = table.numbers(column) if blank_ok else predictions(table, [column])[:, 0]
    positive = positive_class(column, classes)
    both = {name: given if name == positive else 1 - given for name in classes}
    return pd.DataFrame(both)[~np.isnan(given)]
