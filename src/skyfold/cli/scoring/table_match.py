"""Pairing a submission with a label table, by id."""

from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.cli.scoring import answers, columns, estimates
from skyfold.cli.scoring.baseline import timed_baseline
from skyfold.cli.scoring.match import Columns, Match
from skyfold.cli.scoring.units import describe_rows
from skyfold.cyclone.tracks import has_columns
from skyfold.cyclone.tracks.names import name_key
from skyfold.errors import InputError
from skyfold.layouts.labels import in_order
from skyfold.layouts.staging import refuse_duplicates
from skyfold.learn.arrays import Array
from skyfold.settings import some
from skyfold.tables import Table, normalise, read_table


def match_table(
    path: Path, truth_path: Path, named: Columns, baseline: Path | None, metric: str | None
) -> Match:
    """The rows that both tables have. The metric says whether whole numbers are classes."""
    submission = read_table(path, [named.id] if named.id else [])
    truth = read_table(truth_path, [name for name in named if name])
    id_name = named.id or columns.id_column(submission, truth)
    by_storm = _needs_storms(submission, truth, id_name)
    ids, true_ids = _keys(submission, id_name, by_storm), _keys(truth, id_name, by_storm)
    true_ids = true_ids.drop_duplicates()
    in_truth = true_ids.index[pd.Index(true_ids).get_indexer(ids)].to_numpy()
    found = ids.isin(true_ids).to_numpy()
    if not found.any():
        cause = f"none of its ids, such as '{ids[0]}', is in {truth_path}"
        raise InputError(f"{path}: {cause}, whose first is '{true_ids[0]}'")

    labels, outputs, classify = _labels(submission, truth, id_name, named.target, metric)
    labelled, failed = labels.notna().to_numpy(), _failed(submission, outputs)
    scored = found & labelled[in_truth] & ~failed
    if not scored.any():
        if failed[found].all():
            raise InputError(f"{path}: every row that {truth_path} has is blank, with a problem")
        raise InputError(f"{truth_path}: the label is blank for every row of {path}")
    # Sorting makes the intervals independent of the order of rows in both files.
    ours = ids[scored].sort_values().index.to_numpy()
    y = labels.to_numpy()[in_truth[ours]]
    labels_only, notes = False, []
    if classify and len(outputs) == 1:
        [column], known = outputs, in_order(labels.dropna().unique())
        frame = answers.per_class(submission, column, known, submission.has("problem"))
        if labels_only := answers.is_label(submission, column, known):
            notes.append(f"'{column}' is read as a label.")
        else:
            positive = answers.positive_class(column, known)
            notes.append(f"'{column}' is read as the probability of '{positive}'.")
        classes, predicted = list(frame), frame.reindex(ours).to_numpy()
        if strays := classes[len(known) :]:
            notes.append(f"Labels that the truth lacks count as wrong: {some(strays)}.")
    else:
        if classify:
            outputs = _scored_classes(submission, outputs, set(y), metric)
        classes = outputs if classify else []
        predicted = estimates.predictions(submission, outputs)[ours]
    if classify:
        y = pd.Index(classes).get_indexer(y)
    ends = None if classify else estimates.bounds(submission)
    used = outputs if ends is None else [*outputs, "lower", "upper"]
    unused = [name for name in columns.output_columns(submission, id_name) if name not in used]
    why = "no scored row is of such a class" if classify else f"'{outputs[0]}' is the prediction"
    notes += [f"Columns not scored, as {why}: {some(unused, 12)}."] if unused else []
    match = Match(
        describe_rows(truth, named).iloc[in_truth[ours]],
        predicted,
        {str(labels.name): y},
        {
            "problem": ids[failed].tolist(),
            "no_label": ids[~scored & ~failed].tolist(),
            "no_prediction": true_ids[labelled[true_ids.index] & ~true_ids.isin(ids)].tolist(),
        },
        classes,
        notes,
        labels_only=labels_only,
        bounds=None if ends is None else ends[ours],
        winds=not classify and bool(columns.wind_column(truth) or columns.wind_column(submission)),
    )
    if baseline and not has_columns(baseline, [id_name]) and has_columns(baseline, estimates.TIMED):
        if classify or not estimates.is_timed(path):
            cause = f"has no '{id_name}', and {path} gives no winds by storm and time to match it"
            raise InputError(f"{baseline}: {cause}")
        match.baseline = timed_baseline(baseline, estimates.read_timed(path)[1].iloc[ours])
    elif baseline:
        table = read_table(baseline, [id_name])
        theirs = _second_submission(table, id_name, outputs, classes)
        theirs = theirs.set_axis(_keys(table, id_name, by_storm)[theirs.index])
        if not ids[ours].isin(theirs.index).any():
            raise InputError(
                f"{baseline}: predicts none of the scored ids, such as '{ids[ours[0]]}'"
            )
        match.baseline = theirs.reindex(ids[ours]).to_numpy()
        if classes:
            # A baseline of labels may name a class that nothing else has.
            match.classes = list(theirs)
            match.predicted = np.pad(predicted, [(0, 0), (0, theirs.shape[1] - len(classes))])
    return match


def _scored_classes(
    submission: Table, outputs: list[str], present: set[str], metric: str | None
) -> list[str]:
    if metric in ("auc", "f1", "accuracy"):
        # A class that no row has can still be predicted, wrongly.
        present = present | set(columns.probability_columns(submission, outputs))
    classes = [name for name in outputs if name in present]
    # Of two classes, AUC and F1 are those of the one that sorts last.
    return in_order(classes) if len(classes) == 2 else classes


def _needs_storms(submission: Table, truth: Table, id_name: str) -> bool:
    """Whether images have several storms, which both tables tell apart."""
    tables = submission, truth
    return all(table.has("storm") for table in tables) and any(
        table.text(id_name).duplicated().any() for table in tables
    )


def _keys(table: Table, id_name: str, by_storm: bool) -> pd.Series:
    """Each row's id, which only rows with a problem may share."""
    keys = table.text(id_name)
    if by_storm:
        storms = table.text("storm", blank_ok=True).map(name_key, na_action="ignore")
        keys = keys.where(storms.isna(), keys + " " + storms.astype("str"))
    sound = ~_failed(table, columns.output_columns(table, id_name))
    if not by_storm and table.has("storm") and table.has("problem"):
        cause = "this image has several storms; give the labels a column storm, or use a track"
        table.refuse(keys.where(sound).duplicated() & sound, lambda _: cause)
    refuse_duplicates(keys[sound].reset_index(drop=True), table.lines[sound], table.path)
    return keys


def _failed(table: Table, outputs: list[str]) -> Array:
    """The rows that have a problem in place of a prediction."""
    if not table.has("problem") or not outputs:
        return np.zeros(len(table), bool)
    problem, output = (table.text(name, blank_ok=True) for name in ("problem", outputs[0]))
    return np.asarray(problem.notna() & output.isna())


def _second_submission(
    table: Table, id_name: str, outputs: list[str], classes: list[str]
) -> pd.DataFrame:
    """Its rows that have a prediction. It may give classes in another form than the first."""
    own = columns.output_columns(table, id_name)
    if classes and len(own) == 1:
        return answers.per_class(table, own[0], classes, blank_ok=True)
    if not classes and not table.has(outputs[0]):
        outputs = own if len(own) == 1 else [columns.wind_column(table) or outputs[0]]
    return pd.DataFrame({name: table.numbers(name) for name in classes or outputs}).dropna()


def _labels(
    submission: Table, truth: Table, id_name: str, target: str | None, metric: str | None
) -> tuple[pd.Series, list[str], bool]:
    """The labels, the submission's columns that predict them, and whether those are classes."""
    outputs = columns.output_columns(submission, id_name)
    if not outputs:
        raise InputError(f"{submission.path}: has ids but no column of predictions")
    if not target and columns.is_one_hot(truth, outputs):
        return _one_hot_labels(truth, outputs), outputs, True
    target = target or columns.target_column(submission, truth, id_name)
    text = truth.text(target, blank_ok=True)
    classes = columns.named_classes(text, outputs)
    if len(outputs) > 1 and classes.notna().any():
        truth.refuse(
            text.notna() & classes.isna(),
            lambda row: f"the class '{text[row]}' has no column in {submission.path}",
        )
        return classes.rename(target), outputs, True
    if len(outputs) > 1:
        outputs = [name for name in outputs if normalise(name) == normalise(target)]
    if not outputs:
        cause = f"no column is named after '{target}' of {truth.path}, or after a class in it"
        raise InputError(f"{submission.path}: {cause}; rename the one that predicts it")
    if answers.holds_classes(truth, target, submission, outputs[0], metric):
        return answers.true_classes(truth, target), outputs, True
    return pd.Series(truth.numbers(target), name=target), outputs, False


def _one_hot_labels(truth: Table, classes: list[str]) -> pd.Series:
    marks = np.column_stack([truth.numbers(name) == 1 for name in classes])
    truth.refuse(marks.sum(axis=1) > 1, lambda _: "this row is marked as more than one class")
    labels = pd.Series(np.array(classes)[marks.argmax(axis=1)], name="class")
    return labels.where(marks.any(axis=1))
