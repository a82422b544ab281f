"""The few held-out figures that a saved model keeps, to say how wrong it may be on new data."""

from typing import Any

import numpy as np
import pandas as pd

from skyfold.config.description import Description
from skyfold.learn.arrays import Array
from skyfold.learn.metrics import headline_score
from skyfold.learn.splits import training_side, weights_of
from skyfold.model.doubts import doubts_of_score
from skyfold.wording import OF_RANKS, usual_metric


def scores_to_save(
    about: Description, rows: pd.DataFrame, scheme: str, blended: dict[str, Array]
) -> dict[str, Any]:
    """From all training rows and their cross-fitted predictions. No test label is involved."""
    metric, at = about.scored_by, rows["scored"].to_numpy()
    y, weight = rows["y"].to_numpy()[at], weights_of(rows[at])
    usual = headline_score(y, blended["ensemble"][at], usual_metric(bool(about.classes)), weight)
    scores = {
        "value": headline_score(y, blended["ensemble"][at], metric, weight),
        "lone": headline_score(y, blended["lone"][at], metric, weight),
        "baseline": baseline_score(rows, scheme, metric, len(about.classes)),
    }
    return {
        "scheme": scheme,
        "metric": metric,
        "units": rows[f"{scheme}_unit"][at].nunique(),
        **{name: None if np.isnan(value) else value for name, value in scores.items()},
        "range": None if about.classes else [float(rows["y"].min()), float(rows["y"].max())],
        "doubts": doubts_of_score(about, scheme, y, usual),
    }


def baseline_score(rows: pd.DataFrame, scheme: str, metric: str, classes: int) -> float:
    """The score of one answer for all of a fold, learned without it; or of chance, for a rank."""
    rows = rows[rows["labelled"]]
    y, folds, scored = (rows[name].to_numpy() for name in ("y", f"{scheme}_fold", "scored"))
    weight = np.ones(len(y)) if (given := weights_of(rows)) is None else given
    guesses = np.full((len(y), classes or 1), 1 / (classes or 1))
    # A constant that differs by fold ranks worse than chance, so it would be too easy to beat.
    if metric not in OF_RANKS:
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
