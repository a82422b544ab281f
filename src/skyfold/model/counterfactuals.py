"""What a saved model decides, and the change that would make it decide otherwise."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array
from skyfold.learn.calibration import normalised
from skyfold.learn.counterfactual import smallest_change
from skyfold.model.attributions import shown
from skyfold.model.fitted import FittedModel

CHANGE_COLUMNS = ["id", "decision", "margin", "new_decision", "feature", "value", "new_value"]
NONE_FOUND = "(none found)"
MOST_REFERENCE_ROWS = 3000
_REACH_SECONDS = 25 * 3600
"""A prediction depends on the rows of its day and on their neighbours, and on none further away."""


class Decisions(Protocol):
    """What follows from class probabilities."""

    @property
    def weights(self) -> list[float]:
        """How much each class matters."""

    def __call__(self, predicted: Array, stakes: Array | float) -> tuple[Array, Array]:
        """Each row's decision, and how far it is from another."""


@dataclass(frozen=True)
class MostLikely:
    """The decision is the most likely class."""

    classes: list[str]

    @property
    def weights(self) -> list[float]:
        """All classes count alike."""
        return [1.0] * len(self.classes)

    def __call__(self, predicted: Array, stakes: Array | float) -> tuple[Array, Array]:
        margins = np.ptp(np.sort(predicted)[:, -2:], axis=1)
        return np.array(self.classes)[predicted.argmax(axis=1)], margins


@dataclass
class Judge:
    """Searches for the changes that would flip a model's decisions."""

    model: FittedModel
    decide: Decisions
    training: pd.DataFrame

    def of_interest(self, predicted: Array) -> Array:
        """The two most likely classes, and the one that matters most."""
        concern = (predicted * self.decide.weights).argmax(axis=1)
        return np.column_stack([np.argsort(-predicted)[:, :2], concern])

    def flip(
        self, table: pd.DataFrame, places: pd.DataFrame, at: int, stakes: float, most: int
    ) -> Iterator[dict[str, object]]:
        """For the row `at`, a line per feature to change, or one that says that none was found."""
        row, near = table.iloc[[at]], np.zeros(len(table), bool)
        if "time" in places:
            near |= ((places["time"] - places["time"].iloc[at]).abs() <= _REACH_SECONDS).to_numpy()
        others = np.setdiff1d(np.flatnonzero(near), at)
        nearby = places.iloc[[at, *others]].reset_index(drop=True)
        models = self.model.model_outputs(table.iloc[[at, *others]])

        def shipped(changed: pd.DataFrame) -> Array:
            models[:, :1] = self.model.model_outputs(changed)
            return self.model.blended(models, nearby)[:1]

        def outcome(changed: pd.DataFrame) -> str:
            return str(self.decide(shipped(changed), stakes)[0][0])

        # Thousands of trials cannot each be set among the day's rows, so the search takes their
        # pull on the prediction as fixed.
        predicted = shipped(row)
        pull = predicted / self.model.outputs(row)

        def estimate(alone: Array) -> tuple[Array, Array]:
            return self.decide(normalised(alone * pull), stakes)

        [decision], [margin] = self.decide(predicted, stakes)
        reference, reference_outputs = self._reference
        changed = smallest_change(
            row,
            reference[estimate(reference_outputs)[0] != decision],
            reference,
            lambda trials: estimate(self.model.outputs(trials)),
            lambda trial: outcome(trial) != decision,
            most,
        )
        about = {"id": row.index[0], "decision": decision, "margin": round(margin, 6)}
        if changed is None:
            yield {**about, "feature": NONE_FOUND}
            return
        about["new_decision"] = outcome(changed)
        for name in row:
            if not row[name].equals(changed[name]):
                old, new = (shown(each[name].iloc[0]) for each in (row, changed))
                yield {**about, "feature": name, "value": old, "new_value": new}

    @cached_property
    def _reference(self) -> tuple[pd.DataFrame, Array]:
        rows = self.training.sample(min(len(self.training), MOST_REFERENCE_ROWS), random_state=0)
        return rows, self.model.outputs(rows)
