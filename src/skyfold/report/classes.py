"""Precision against recall, and reliability, class by class."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array
from skyfold.report.chart import Axis, Chart
from skyfold.report.selection import spaced

MOST_CLASSES = 18
BINS = 8
SMALLEST_BIN = 5


@dataclass(frozen=True)
class ClassCurves:
    """The charts of one class."""

    label: int
    precision_recall: Chart
    reliability: Chart


def class_curves(y: Array, predicted: Array, precisions: list[float | None]) -> list[ClassCurves]:
    """From the highest average precision to the lowest, at even steps if there are many."""
    ranked = pd.Series(precisions, dtype=float).dropna().sort_values(ascending=False, kind="stable")
    return [
        ClassCurves(
            label,
            _precision_recall(y == label, predicted[:, label]),
            _reliability(y == label, predicted[:, label]),
        )
        for label in ranked.index[spaced(len(ranked), MOST_CLASSES)].tolist()
    ]


def _precision_recall(truth: Array, chance: Array) -> Chart:
    levels = np.unique(chance[truth])
    called, right = (len(x) - np.searchsorted(np.sort(x), levels) for x in (chance, chance[truth]))
    precision, recall = right / called, np.r_[right / truth.sum(), 0]
    # Steps, as average precision counts them: straight lines between thresholds would flatter.
    chart = _shares("Recall", "Precision").line([0, 1], [truth.mean()] * 2, "guide")
    return chart.line(recall.repeat(2)[1:-1], precision.repeat(2), "model")


def _reliability(truth: Array, chance: Array) -> Chart:
    means = pd.DataFrame({"said": chance, "seen": truth}).groupby(_bins(chance)).mean()
    chart = _shares("Predicted probability", "Observed share").diagonal()
    return chart.line(means["said"], means["seen"], "model").dots(
        means["said"], means["seen"], "model"
    )


def _bins(chance: Array) -> Array:
    """Of equal width, but one with too few rows joins the bin below."""
    bins = np.minimum(chance * BINS, BINS - 1).astype(int)
    for level in range(BINS - 1, 0, -1):
        bins -= (bins == level) & (np.count_nonzero(bins == level) < SMALLEST_BIN)
    return np.asarray(bins)


def _shares(x: str, y: str) -> Chart:
    return Chart(Axis(x, 0, 1), Axis(y, 0, 1), 200, 150)
