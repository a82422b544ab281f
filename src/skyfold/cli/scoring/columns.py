"""Which columns of a submission and a label table hold the id, the predictions and the labels."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.layouts.labels import spelling_key
from skyfold.settings import some
from skyfold.tables import Table, normalise

_USUAL_IDS = ("Filename", "image_id", "track_id", "id")
_WINDS = ("wind_speed", "wind", "wind_1min")


def id_column(submission: Table, truth: Table) -> str:
    """The id that both tables have."""
    for name in (*_USUAL_IDS, *submission.columns[:1]):
        if submission.has(name) and truth.has(name):
            return name
    cause = f"which column is the id? {_both(submission, truth)}"
    raise InputError(f"{submission.path}: {cause}; name one that both have with --id")


def others(table: Table, id_name: str) -> list[str]:
    """All columns but the id."""
    return [name for name in table.columns if normalise(name) != normalise(id_name)]


def wind_column(table: Table) -> str | None:
    """The column of one-minute winds, as the table spells it."""
    spelled = {normalise(name): name for name in table.columns}
    return next((spelled[normalise(name)] for name in _WINDS if table.has(name)), None)


def output_columns(submission: Table, id_name: str) -> list[str]:
    """The columns that may be predictions: not those that `predict` writes beside a wind."""
    wind = wind_column(submission)
    return [wind] if wind and submission.has("problem") else others(submission, id_name)


def is_one_hot(truth: Table, outputs: list[str]) -> bool:
    """Whether the truth, like the submission, has a column per class."""
    return len(outputs) > 1 and all(
        truth.has(name)
        and truth.kind(name) == "number"
        and np.isin(np.nan_to_num(truth.numbers(name)), (0, 1)).all()
        for name in outputs
    )


def target_column(submission: Table, truth: Table, id_name: str) -> str:
    """The truth's column of labels."""
    outputs, candidates = output_columns(submission, id_name), others(truth, id_name)
    if outputs == [wind_column(submission)] and (wind := wind_column(truth)):
        return wind
    found = [name for name in candidates if normalise(name) in map(normalise, outputs)]
    if len(outputs) > 1:
        found = _columns_of_classes(truth, candidates, outputs) or found
    if len(found := found or candidates) != 1:
        cause = f"which column is the label? {_both(submission, truth)}"
        raise InputError(f"{truth.path}: {cause}; name it with --target")
    return found[0]


def named_classes(labels: pd.Series, outputs: list[str]) -> pd.Series:
    """The submission's column for each label, or NaN."""
    columns = {class_key(name): name for name in outputs}
    return labels.map({name: columns.get(class_key(name)) for name in labels.dropna().unique()})


def class_key(name: str) -> str:
    """What two spellings of a class share."""
    key = re.sub(r"\.0+$", "", spelling_key(name))
    return {"true": "1", "false": "0"}.get(key, key)


def probability_columns(submission: Table, outputs: list[str]) -> list[str]:
    """Those within 0 to 1, short of the details that `predict` writes from `most_likely` on."""
    return [
        name
        for name in takewhile(lambda name: name != "most_likely", outputs)
        if submission.kind(name) == "number"
        and pd.Series(submission.numbers(name)).dropna().between(0, 1).all()
    ]


def _columns_of_classes(truth: Table, candidates: list[str], outputs: list[str]) -> list[str]:
    """The columns that name the submission's classes most often."""
    hits = {
        name: named_classes(truth.text(name, blank_ok=True), outputs).count() for name in candidates
    }
    most = max(hits.values(), default=0)
    return [name for name, count in hits.items() if count and count == most]


def _both(submission: Table, truth: Table) -> str:
    ours, theirs = (some(table.columns, 12) for table in (submission, truth))
    return f"The submission has {ours}, and the truth has {theirs}"
