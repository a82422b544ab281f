"""Which rows to label next."""

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array
from skyfold.learn.splits import DAY_SECONDS

_SPELL_SECONDS = 300
"""Rows this close in time are often one flock, which one label serves."""
_NUMBER_BINS = 5


def labelling_order(predicted: Array, rows: pd.DataFrame, series: str | None = None) -> Array:
    """The positions of the rows that are not `labelled`, the most useful first.

    Each predicted class, or range of numbers, takes turns with the others, starting from the
    labels that it has. Within it the days or series take turns, and within those the spells.
    """
    known, y = rows["labelled"].to_numpy(), rows["y"].to_numpy()
    if predicted.shape[1] > 1:
        # Against its usual probability, a rare class can be the likeliest too.
        lift = predicted / np.sqrt(predicted.mean(axis=0).clip(1e-9))
        kind, labels = lift.argmax(axis=1), y[known]
    else:
        edges = np.linspace(predicted.min(), predicted.max(), _NUMBER_BINS + 1)[1:-1]
        kind, labels = np.digitize(predicted[:, 0], edges), np.digitize(y[known], edges)
    time = rows["time"] if "time" in rows else pd.Series(np.arange(len(rows)) * _SPELL_SECONDS)
    day = rows[series] if series else time // DAY_SECONDS
    table = pd.DataFrame({"kind": kind, "day": day, "spell": time // _SPELL_SECONDS})[~known]
    table = table.sample(frac=1, random_state=0)
    for turns in (["kind", "day", "spell"], ["kind", "day"]):
        table = table.iloc[np.argsort(table.groupby(turns).cumcount().to_numpy(), kind="stable")]
    had = np.bincount(labels, minlength=kind.max() + 1)[table["kind"]]
    turn = table.groupby("kind").cumcount().to_numpy() + had
    return np.asarray(table.index[np.argsort(turn, kind="stable")])
