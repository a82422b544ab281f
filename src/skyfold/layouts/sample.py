"""Following a submission's template: the order of its rows, and its columns and their form."""

from pathlib import Path

import pandas as pd

from skyfold.layouts.labels import spelling_key
from skyfold.layouts.staging import Dataset, Staging, find_table, unique_ids
from skyfold.tables import Table, normalise

_TEMPLATES = ("sample_submission", "submission_format")


def follow_sample(dataset: Dataset, staging: Staging) -> None:
    """Set the submission's headers, and stage its order of rows."""
    description = dataset.description
    ours = [description.id, *description.outputs]
    description.headers = [[name, name] for name in ours]
    test = dataset.splits.get("test")
    if not test or not (path := _template_in(test.file.parent)):
        return

    sample = staging.read(path, [description.id])
    names = {spelling_key(name): name for name in ours}
    names |= {
        normalise(name): name for name in (description.id, description.target) if name in ours
    }
    headers = [
        [names.get(spelling_key(header)) or names.get(normalise(header), header), header]
        for header in sample.columns
    ]
    listed = {name for name, _ in headers}
    others = [header for name, header in headers if name != description.id]
    if len(others) == 1:
        description.answer = _answer(dataset, sample, others[0])
    if description.answer and description.classes:
        own = [header for name, header in headers if name == description.id]
        description.headers[0][1] = own[0]
    elif len(others) == 1 and not description.classes:
        description.headers = [
            [n if n == description.id else description.target, h] for n, h in headers
        ]
    # A class that only the sample knows keeps its column, at zero.
    elif listed == set(ours) or (description.classes and listed > set(ours)):
        description.headers = headers
    else:
        dataset.notes.append(f"{path.name} has other columns than this task, so they are not used.")

    wanted, ids = unique_ids(sample, description.id), test.rows["id"]
    order = pd.concat([wanted[wanted.isin(ids)], ids[~ids.isin(wanted)]], ignore_index=True)
    absent, added = (~wanted.isin(ids)).sum(), (~ids.isin(wanted)).sum()
    if absent or added:
        dataset.notes.append(
            f"{path.name} does not match {test.file.name}: {absent} of its ids have no test row "
            f"and are not in the submission; {added} test rows that it lacks come last."
        )
    staging.write("order", order.to_frame("id"))


def _template_in(folder: Path) -> Path | None:
    return next(filter(None, (find_table(folder, name) for name in _TEMPLATES)), None)


def _answer(dataset: Dataset, sample: Table, header: str) -> dict[str, str] | None:
    """What a template's one column asks for, by its values, the labels and the metric."""
    description, labels = dataset.description, dataset.splits["train"].labels
    assert labels is not None
    cells, classes = sample.text(header, blank_ok=True).dropna(), description.classes
    is_whole = len(cells) and cells.str.fullmatch(r"-?\d+").all()
    if not classes:
        if not is_whole or (labels["label"].dropna() % 1).any():
            return None
        dataset.notes.append(f"The submission is rounded, as {sample.path.name} has whole numbers.")
        return {"header": header, "form": "whole"}
    named = [name for name in classes if spelling_key(name) == spelling_key(header)]
    if is_whole and description.metric:
        wants_label = description.metric in ("f1", "accuracy")
    else:
        wants_label = cells.nunique() > 1 if is_whole else sample.kind(header) == "text"
        wants_label |= cells.str.lower().isin(["true", "false"]).any()
        wants_label |= cells.empty and description.metric in ("f1", "accuracy")
    if len(classes) > 2 or (wants_label and not named):
        dataset.notes.append(f"The submission's '{header}' is the most likely class.")
        return {"header": header, "form": "label"}
    positive = (named or classes)[-1]
    dataset.notes.append(f"The submission's '{header}' is the probability of '{positive}'.")
    return {"header": header, "form": "probability", "class": positive}
