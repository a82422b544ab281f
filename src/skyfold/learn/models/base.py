"""The one interface of all models."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from skyfold.errors import InputError
from skyfold.learn.arrays import Array
from skyfold.learn.spec import ModelSpec


@dataclass(frozen=True)
class Fitting:
    """What a long fit needs to know beside its rows."""

    groups: Array | None = None
    """The series of each row, for a fit that holds some back."""
    checkpoints: Path | None = None
    """A folder of this fit's own, from which it resumes if it was stopped."""


class Learner(ABC):
    """Fits a matrix. Classes are 0 to `n_classes` - 1, all present; no classes means a number.

    A learner uses one thread, so that its result does not depend on the machine. What it keeps
    in `arrays` is saved for it; a library with a format of its own overrides `save` and `load`.
    """

    needs_scaling: ClassVar[bool] = False
    """Whether the matrix must be imputed and scaled first."""
    explains_itself: ClassVar[bool] = False
    """Whether it has `contributions`."""
    reads_ids: ClassVar[bool] = False
    """Whether it predicts from the rows' ids, in place of a matrix."""

    def __init__(self, spec: ModelSpec, n_classes: int) -> None:
        """An unfitted learner."""
        self.spec = spec
        self.n_classes = n_classes
        self.arrays: dict[str, Array] = {}
        self.fitting = Fitting()

    @abstractmethod
    def fit(self, x: Array, y: Array, weight: Array, seed: int) -> None:
        """Learn from weighted rows."""

    @abstractmethod
    def predict(self, x: Array) -> Array:
        """One column of probabilities per class, or one column of numbers."""

    def contributions(self, x: Array) -> Array:
        """For each row and output, what each column adds to the raw score, and last the base."""
        raise NotImplementedError

    def save(self, folder: Path) -> None:
        """Write `arrays` into the folder."""
        if not self.arrays:
            name = type(self).__name__
            raise InputError(f"{name} keeps nothing in `arrays`, so it needs its own save and load")
        np.savez(folder / "learner.npz", allow_pickle=False, **self.arrays)

    def load(self, folder: Path) -> None:
        """Read what `save` wrote."""
        with np.load(folder / "learner.npz") as arrays:
            self.arrays = dict(arrays)


def softmax(scores: Array) -> Array:
    """Probabilities from rows of raw scores."""
    # NumPy reduces short rows many times faster if each column is contiguous.
    scores = np.asfortranarray(scores)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
