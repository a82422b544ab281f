"""The report's first screen: what a score means, what it is set against, and what to distrust."""

from typing import Any

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array
from skyfold.learn.metrics import headline_score
from skyfold.learn.splits import held_out_units, training_side, weights_of
from skyfold.report.run import Run
from skyfold.report.support import ENOUGH_UNITS, FEW_UNITS, counted, unit_name
from skyfold.settings import some
from skyfold.wording import HIGHER_IS_BETTER, further_scores, number, scheme_name

MEANINGS = {
    "rmse": "the typical error, with large misses counting extra (root mean square)",
    "mae": "the average size of the error (mean absolute error)",
    "map": "how well each class's true cases are ranked first (mean average precision)",
    "auc": "the chance that a true case of a class is ranked above another case",
    "log_loss": "a penalty for giving the true class a low probability",
    "f1": "a balance of the cases found and the calls that were right",
    "accuracy": "the share of cases that get the right class",
}
_OF_RANKS = ("map", "auc")
_SELDOM = 0.25

ScoreLine = tuple[str, str, dict[str, Any], str]
"""A title, a style, a score, and what that rests on."""


def first_screen(run: Run, all_rows: pd.DataFrame, noun: str) -> dict[str, Any]:
    """The values of `answers.html`. `all_rows` also has the rows that are only trained on."""
    metric, classes = run.metrics["headline"]["metric"], len(run.description.classes)
    guess, chance = constant_score(all_rows, run.scheme, metric, classes), None
    if metric in _OF_RANKS:
        # A constant that differs by fold ranks worse than chance, so it is too easy to beat.
        alike = np.full((len(run.rows), classes), 1 / classes)
        chance = headline_score(run.rows["y"].to_numpy(), alike, metric, weights_of(run.rows))
    to_beat = guess if chance is None else max(guess, chance)
    return {
        "meanings": MEANINGS,
        "new_unit": unit_name(run.scheme),
        "enough_units": ENOUGH_UNITS,
        "few_units": FEW_UNITS,
        "labelled": int(all_rows["labelled"].sum()),
        "guess": guess,
        "chance": chance,
        "score_lines": _score_lines(run, noun.removesuffix("s")),
        "cautions": [*_guess_cautions(run, to_beat), *_test_cautions(run), *_class_cautions(run)],
    }


def constant_score(rows: pd.DataFrame, scheme: str, metric: str, classes: int) -> float:
    """The score of one answer for all of a fold, learned from that fold's training rows."""
    rows = rows[rows["labelled"]]
    y, folds, scored = (rows[name].to_numpy() for name in ("y", f"{scheme}_fold", "scored"))
    weight = np.ones(len(y)) if (given := weights_of(rows)) is None else given
    guesses = np.zeros((len(y), classes or 1))
    for fold in np.unique(folds[scored]):
        side = training_side(scheme, folds, fold)
        guesses[folds == fold] = _best_constant(y[side], weight[side], metric, classes)
    return headline_score(y[scored], guesses[scored], metric, weight[scored])


def _best_constant(y: Array, weight: Array, metric: str, classes: int) -> Array:
    if classes:
        return np.asarray(np.bincount(y, weight, classes) / weight.sum())
    if metric == "mae":
        return np.quantile(y, [0.5], weights=weight, method="inverted_cdf")
    return np.array([np.average(y, weights=weight)])


def _score_lines(run: Run, noun: str) -> list[ScoreLine]:
    metrics, metric, lines = run.metrics, run.metrics["headline"]["metric"], list[ScoreLine]()

    def basis(units: int, scheme: str) -> str:
        return counted(units, noun if scheme == "row" else unit_name(scheme))

    for scheme, each in metrics["schemes"].items():
        role, style = ("a careless test", "leaky") if lines else ("the score above", "lead")
        title = f"{scheme_name(scheme).capitalize()} ({role})"
        lines.append((title, style, each["ensemble"][metric], basis(each["units"], scheme)))
    for title, found in further_scores(metrics):
        if found is metrics.get("lone"):
            others = f"the {noun}s before it" if run.description.series else "its neighbours"
            title, rests_on = f"each {noun} alone, without {others}", lines[0][3]
        elif found is metrics.get("test"):
            rests_on = basis(*_test_units(run))
        elif "units" in found:
            rests_on = basis(found["units"], run.scheme)
        else:
            rests_on = counted(found["rows"], noun) if "rows" in found else ""
        lines.append((title.capitalize(), "", found[metric], rests_on))
    return lines


def _better(value: float, other: float, metric: str) -> bool:
    return value > other if metric in HIGHER_IS_BETTER else value < other


def _guess_cautions(run: Run, guess: float) -> list[str]:
    headline = run.metrics["headline"]
    ends = headline["interval"] or [headline["value"]]
    if all(_better(end, guess, headline["metric"]) for end in ends):
        return []
    return ["The model is not clearly better than giving the same answer every time."]


def _test_cautions(run: Run) -> list[str]:
    headline, found = run.metrics["headline"], run.metrics.get("test")
    if run.test is None or not found:
        return []
    metric, cautions = headline["metric"], []
    value, ends = found[metric]["value"], headline["interval"]
    if value is not None and ends and not ends[0] <= value <= ends[1]:
        side, advice = "worse", "New data like it may do as badly."
        if _better(value, headline["value"], metric):
            side, advice = "better", "Do not count on that for new data."
        cautions.append(
            f"The test set scores {number(value, metric)}, {side} than the whole interval above: "
            f"it may be unlike the training data, or too small to be typical. {advice}"
        )
    count, scheme = _test_units(run)
    if count < ENOUGH_UNITS:
        effect = "its interval is likely too narrow" if found[metric]["interval"] else "it is rough"
        cautions.append(f"The test score rests on only {counted(count, scheme)}, so {effect}.")
    return cautions


def _test_units(run: Run) -> tuple[int, str]:
    assert run.test is not None
    units = held_out_units(run.test, run.description.series).iloc[:, 0]
    return units[run.test["y"].notna()].nunique(), str(units.name)


def _class_cautions(run: Run) -> list[str]:
    if not (classes := run.description.classes):
        return []
    y, cautions = run.rows["y"].to_numpy(), []
    recall = pd.Series(run.held_out["ensemble"].argmax(axis=1) == y).groupby(y).mean().sort_values()
    if seldom := [f"{share:.0%} of {classes[k]}" for k, share in recall[recall < _SELDOM].items()]:
        cautions.append(f"Some classes are seldom recognised: it finds {some(seldom)}.")
    seen = run.units.groupby(y).nunique().sort_values()
    # Where all classes are so rare, the interval's warning has said it.
    if (rare := seen < FEW_UNITS).any() and run.units.nunique() >= FEW_UNITS:
        unit = unit_name(run.scheme)
        names = [f"{classes[k]} ({counted(count, unit)})" for k, count in seen[rare].items()]
        cautions.append(f"Too few {unit}s have {some(names)} for more than a rough score.")
    return cautions
