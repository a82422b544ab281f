"""The scores that a submission's form allows."""

from typing import Any

from skyfold.cli.scoring.match import Match
from skyfold.errors import InputError
from skyfold.learn.arrays import Array
from skyfold.learn.metrics import score
from skyfold.wording import METRIC_NAMES, OF_NUMBERS, usual_metric

UNDEFINED = {"value": None, "interval": None}
_ROUNDED_SUM = 1.05


def chosen_metric(match: Match, metric: str | None) -> str:
    """The one asked for, if it suits the truth, or else the usual one."""
    if not metric:
        return "accuracy" if match.labels_only else usual_metric(bool(match.classes))
    if (metric in OF_NUMBERS) == bool(match.classes):
        fitting = [name for name in METRIC_NAMES if (name in OF_NUMBERS) != bool(match.classes)]
        truth = "classes" if match.classes else "numbers"
        raise InputError(f"--metric {metric}: the truth holds {truth}; use {', '.join(fitting)}")
    return metric


def scores_of(
    match: Match, y: Array, predicted: Array, units: Array, metric: str
) -> dict[str, Any]:
    """The metric first, then the usual ones, which say little of labels."""
    found = score(y, predicted, match.classes, units, metric)
    if match.classes and not are_probabilities(predicted):
        found["log_loss"] = UNDEFINED
    return {metric: found[metric]} | ({} if match.labels_only else found)


def are_probabilities(predicted: Array) -> bool:
    """Whether log loss is defined."""
    return bool(predicted.min() >= 0 and predicted.sum(axis=1).max() <= _ROUNDED_SUM)
