"""The report's first screen: what a score means, what it is set against, and what to distrust."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from skyfold.learn.splits import held_out_units
from skyfold.report.run import Run
from skyfold.report.support import ENOUGH_UNITS, FEW_UNITS, counted, unit_name
from skyfold.settings import some
from skyfold.wording import HIGHER_IS_BETTER, OF_RANKS, number, scheme_name

MEANINGS = {
    "rmse": "the typical error, with large misses counting extra (root mean square)",
    "mae": "the average size of the error (mean absolute error)",
    "map": "how well each class's true cases are ranked first (mean average precision)",
    "auc": "the chance that a true case of a class is ranked above another case",
    "log_loss": "a penalty for giving the true class a low probability",
    "f1": "a balance of the cases found and the calls that were right",
    "accuracy": "the share of cases that get the right class",
}
_SELDOM, _SELDOM_IF_PROTECTED = 0.25, 0.5

ScoreLine = tuple[str, str, dict[str, Any], str]
"""A title, a style, a score, and what that rests on."""


def first_screen(
    run: Run, baseline: float, noun: str, protected: Sequence[str] = ()
) -> dict[str, Any]:
    """The values of `answers.html`. `baseline` is the score to beat."""
    notes, doubts = run.metrics["notes"], run.metrics["doubts"]
    return {
        "meanings": MEANINGS,
        "new_unit": unit_name(run.scheme),
        "enough_units": ENOUGH_UNITS,
        "few_units": FEW_UNITS,
        "baseline": baseline,
        "score_lines": _score_lines(run, noun.removesuffix("s")),
        "cautions": [
            *_baseline_cautions(run, baseline),
            *_test_cautions(run),
            *_class_cautions(run, protected),
            *doubts,
        ],
        "other_notes": [note for note in notes if note not in doubts],
    }


def _score_lines(run: Run, noun: str) -> list[ScoreLine]:
    metrics, metric, lines = run.metrics, run.metrics["headline"]["metric"], list[ScoreLine]()

    def basis(units: int, scheme: str) -> str:
        return counted(units, noun if scheme == "row" else unit_name(scheme))

    def add(title: str, found: dict[str, Any], rests_on: str, style: str = "") -> None:
        lines.append((title.capitalize(), style, found[metric], rests_on))

    for scheme, each in metrics["schemes"].items():
        role, style = ("a careless test", "leaky") if lines else ("the score above", "lead")
        title = f"{scheme_name(scheme)} ({role})"
        add(title, each["ensemble"], basis(each["units"], scheme), style)
    if lone := metrics.get("lone"):
        others = f"the {noun}s before it" if run.description.series else "its neighbours"
        add(f"each {noun} alone, without {others}", lone, lines[0][3])
    for key, title in metrics.get("subsets", {}).items():
        if (found := metrics.get(key)) and "units" in found:
            add(title, found, basis(found["units"], run.scheme))
        elif found:
            add(title, found, counted(found["rows"], noun) if "rows" in found else "")
    if test := metrics.get("test"):
        add("on the test set", test, basis(*_test_units(run)))
    return lines


def _better(value: float, other: float, metric: str) -> bool:
    return value > other if metric in HIGHER_IS_BETTER else value < other


def _baseline_cautions(run: Run, baseline: float) -> list[str]:
    headline = run.metrics["headline"]
    ends = headline["interval"] or [headline["value"]]
    if all(_better(end, baseline, headline["metric"]) for end in ends):
        return []
    rival = "chance" if headline["metric"] in OF_RANKS else "giving the same answer every time"
    return [f"The model is not clearly better than {rival}."]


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


def _class_cautions(run: Run, protected: Sequence[str]) -> list[str]:
    if not (classes := run.description.classes):
        return []
    y, cautions = run.rows["y"].to_numpy(), []
    recall = pd.Series(run.held_out["ensemble"].argmax(axis=1) == y).groupby(y).mean().sort_values()
    recall = recall.rename(classes.__getitem__)
    is_protected = recall.index.isin(protected)

    def under(limit: float, shares: pd.Series) -> list[str]:
        return [f"{share:.0%} of {name}" for name, share in shares[shares < limit].items()]

    if missed := under(_SELDOM_IF_PROTECTED, recall[is_protected]):
        cautions.append(
            f"Protected classes are poorly recognised: it finds {some(missed)}. "
            "To catch them, the rule must also stop for other tracks."
        )
    if seldom := under(_SELDOM, recall[~is_protected]):
        cautions.append(f"Some classes are seldom recognised: it finds {some(seldom)}.")
    seen = run.units.groupby(y).nunique().sort_values()
    # Where all classes are so rare, the interval's warning has said it.
    if (rare := seen < FEW_UNITS).any() and run.units.nunique() >= FEW_UNITS:
        unit = unit_name(run.scheme)
        names = [f"{classes[k]} ({counted(count, unit)})" for k, count in seen[rare].items()]
        cautions.append(f"Too few {unit}s have {some(names)} for more than a rough score.")
    return cautions
