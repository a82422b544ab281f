"""The confusion matrix, with each class's precision, recall and F1."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array

MOST_CLASSES = 16


@dataclass(frozen=True)
class Confusion:
    """How often each class was taken for each other."""

    names: list[str]
    counts: list[list[int]]
    """True class by predicted class. With `merged`, a last row and column hold the rarer ones."""
    merged: int
    scores: pd.DataFrame
    """Of every class: `name`, `rows`, `precision`, `recall` and `f1`, NaN where undefined."""
    accuracy: float


def confusion(true: Array, called: Array, classes: list[str]) -> Confusion:
    """Count true against predicted classes."""
    size = len(classes)
    counts = np.bincount(true * size + called, minlength=size**2).reshape(size, size)
    hits, rows, calls = pd.Series(counts.diagonal()), counts.sum(axis=1), counts.sum(axis=0)
    scores = pd.DataFrame({"name": classes, "rows": rows}).assign(
        precision=hits / calls, recall=hits / rows, f1=2 * hits / (rows + calls)
    )
    common = np.sort(np.argsort(-rows, kind="stable")[:MOST_CLASSES])
    members = np.eye(size, dtype=int)[common]
    if merged := size - len(common):
        members = np.vstack([members, 1 - members.sum(axis=0)])
    shown = (members @ counts @ members.T).tolist()
    return Confusion([classes[at] for at in common], shown, merged, scores, hits.sum() / len(true))
