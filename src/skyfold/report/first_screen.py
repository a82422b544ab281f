"""The report's first screen: what a score means, what it is set against, and what to distrust."""

from typing import Any

import numpy as np

from skyfold.learn.metrics import headline_score
from skyfold.learn.splits import held_out_units, weights_of
from skyfold.report.run import Run
from skyfold.wording import HIGHER_IS_BETTER, number

ENOUGH_UNITS = 10
MEANINGS = {
    "rmse": "the typical error, with large misses counting extra (root mean square)",
    "mae": "the average size of the error (mean absolute error)",
    "map": "how well each class's true cases are ranked first, averaged over the classes",
    "auc": "the chance that a true case of a class is ranked above another case",
    "log_loss": "a penalty for giving the true class a low probability",
    "f1": "a balance of the cases found and the calls that were right",
    "accuracy": "the share of cases that get the right class",
}


def first_screen(run: Run) -> dict[str, Any]:
    """The values of `answers.html` that the metrics do not hold."""
    guess = _guess_score(run)
    return {
        "meanings": MEANINGS,
        "new_unit": _unit_name(run.scheme),
        "enough_units": ENOUGH_UNITS,
        "guess": guess,
        "cautions": [*_guess_cautions(run, guess), *_test_cautions(run)],
    }


def _unit_name(scheme: str) -> str:
    return "day" if scheme == "forward" else scheme


def _guess_score(run: Run) -> float:
    """The score of one answer for all rows: the mean, the median, or the classes' shares."""
    y, weight = run.rows["y"].to_numpy(), weights_of(run.rows)
    metric, classes = run.metrics["headline"]["metric"], run.description.classes
    if classes:
        counts = np.bincount(y, weight, len(classes))
        guess = counts / counts.sum()
    elif metric == "mae":
        guess = np.quantile(y, [0.5], weights=weight, method="inverted_cdf")
    else:
        guess = np.array([np.average(y, weights=weight)])
    return headline_score(y, np.tile(guess, (len(y), 1)), metric, weight)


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
    units = held_out_units(run.test, run.description.series).iloc[:, 0]
    if (count := units[run.test["y"].notna()].nunique()) < ENOUGH_UNITS:
        effect = "its interval is likely too narrow" if found[metric]["interval"] else "it is rough"
        name = _unit_name(str(units.name)) + "s" * (count != 1)
        cautions.append(f"The test score rests on only {count} {name}, so {effect}.")
    return cautions
