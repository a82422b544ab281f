"""What a saved model decides, and the change that would make it decide otherwise."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array
from skyfold.learn.calibration import normalised
from skyfold.learn.counterfactual import smallest_change
from skyfold.radar.curtailment import action_for, risk_of
from skyfold.radar.policy import Policy
from skyfold.workflow.fitted_model import FittedModel
from skyfold.workflow.stages.attribution_table import shown

CHANGE_COLUMNS = ["id", "decision", "margin", "new_decision", "feature", "value", "new_value"]
MOST_REFERENCE_ROWS = 3000
SCENE_SECONDS = 25 * 3600
"""A prediction depends on the rows of its day and on their flocks, and on none further away."""


@dataclass
class Judge:
    """The decision that follows from a model: the action under a policy, or else the class."""

    model: FittedModel
    policy: Policy | None
    training: pd.DataFrame

    def decide(self, predicted: Array, exposure: Array | float) -> tuple[Array, Array]:
        """Each row's decision, and how far it is from another."""
        if self.policy:
            risk = risk_of(predicted * self._weights, exposure)
            thresholds = [self.policy.alert_from, self.policy.curtail_from]
            return action_for(risk, self.policy), np.abs(risk[:, None] - thresholds).min(axis=1)
        classes = np.array(self.model.description.classes)
        return classes[predicted.argmax(axis=1)], np.ptp(np.sort(predicted)[:, -2:], axis=1)

    def of_interest(self, predicted: Array) -> Array:
        """The two most likely classes, and the one that adds most to the risk."""
        concern = (predicted * self._weights).argmax(axis=1)
        return np.column_stack([np.argsort(-predicted)[:, :2], concern])

    def flip(
        self, table: pd.DataFrame, places: pd.DataFrame, at: int, exposure: float, most: int
    ) -> Iterator[dict[str, object]]:
        """For the row `at`, a line per feature to change, or one that says that none was found."""
        row, near = table.iloc[[at]], np.zeros(len(table), bool)
        if "time" in places:
            near |= ((places["time"] - places["time"].iloc[at]).abs() <= SCENE_SECONDS).to_numpy()
        others = np.setdiff1d(np.flatnonzero(near), at)
        scene = places.iloc[[at, *others]].reset_index(drop=True)
        models = self.model.model_outputs(table.iloc[[at, *others]])

        def shipped(changed: pd.DataFrame) -> Array:
            models[:, :1] = self.model.model_outputs(changed)
            return self.model.blended(models, scene)[:1]

        def outcome(changed: pd.DataFrame) -> str:
            return str(self.decide(shipped(changed), exposure)[0][0])

        # Thousands of trials cannot each be set among the day's rows, so the search takes their
        # pull on the prediction as fixed.
        predicted = shipped(row)
        pull = predicted / self.model.outputs(row)

        def estimate(alone: Array) -> tuple[Array, Array]:
            return self.decide(normalised(alone * pull), exposure)

        [decision], [margin] = self.decide(predicted, exposure)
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
            yield {**about, "feature": "(none found)"}
            return
        about["new_decision"] = outcome(changed)
        for name in row:
            if not row[name].equals(changed[name]):
                old, new = (shown(each[name].iloc[0]) for each in (row, changed))
                yield {**about, "feature": name, "value": old, "new_value": new}

    @cached_property
    def _weights(self) -> list[float] | float:
        return self.policy.weights(self.model.description.classes) if self.policy else 1.0

    @cached_property
    def _reference(self) -> tuple[pd.DataFrame, Array]:
        rows = self.training.sample(min(len(self.training), MOST_REFERENCE_ROWS), random_state=0)
        return rows, self.model.outputs(rows)
