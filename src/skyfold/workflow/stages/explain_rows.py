"""Attributions for chosen rows, and counterfactuals for borderline ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.learn.arrays import Array
from skyfold.learn.counterfactual import smallest_change
from skyfold.radar.curtailment import action_for, risk_of
from skyfold.radar.policy import Policy
from skyfold.tables import write_csv
from skyfold.workflow.deployment import Explain
from skyfold.workflow.feature_tables import read_sets
from skyfold.workflow.fitted_model import FittedModel
from skyfold.workflow.runner import Work
from skyfold.workflow.stages.attribution_table import COLUMNS, attribution_table, shown
from skyfold.workflow.stages.track_files import exposure_of

MOST_REFERENCE_ROWS = 3000
_CHANGE_COLUMNS = [
    *("split", "id", "decision", "margin", "new_decision", "feature", "value", "new_value"),
]


def explain_rows(work: Work) -> None:
    [folder] = work.outputs
    folder.mkdir()
    asked = Explain(**work.settings["explain"])
    policy = work.settings["curtail"] and Policy(**work.settings["curtail"])
    model = FittedModel(work.inputs["model"])
    tables = {split: read_sets(p, model.about.sets) for split, p in work.inputs["tables"].items()}
    for name in asked.ids:
        if not any(name in table.index for table in tables.values()):
            cause = f"no training or test row has the id '{name}'"
            raise InputError(f"config: tasks.{work.folder.name}.explain.ids: {cause}")

    judge = Judge(model, policy, tables["train"])
    attributions, changes = [], []
    for split, table in tables.items():
        chosen, wanted = table.index.isin(asked.ids), np.zeros((len(table), 1), int)
        if model.description.classes:
            exposure = np.ones(len(table))
            if policy:
                exposed = exposure_of(work.inputs["tracks"][split], policy)
                exposure = exposed.loc[table.index, "exposure"].to_numpy()
            predicted = model.outputs(table)
            wanted, (_, margins) = judge.of_interest(predicted), judge.decide(predicted, exposure)
            borderline = (margins <= asked.margin) & (exposure > 0)
            if split == "test" or "test" not in tables:
                closest = np.argsort(margins, kind="stable")
                chosen[closest[borderline[closest]][: asked.borderline]] = True
            for row in np.flatnonzero(chosen & borderline):
                lines = judge.flip(table.iloc[[row]], exposure[row], asked.most_changes)
                changes += [{"split": split, **line} for line in lines]
        if chosen.any():
            outputs = [list(dict.fromkeys(each)) for each in wanted[chosen].tolist()]
            found = attribution_table(model, table[chosen], outputs, asked.top)
            attributions += found.assign(split=split).to_dict("records")
    write_csv(pd.DataFrame(attributions, columns=["split", *COLUMNS]), folder / "attributions.csv")
    if model.description.classes:
        write_csv(pd.DataFrame(changes, columns=_CHANGE_COLUMNS), folder / "counterfactuals.csv")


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

    def flip(self, row: pd.DataFrame, exposure: float, most: int) -> Iterator[dict[str, object]]:
        """A line for each feature to change, or one that says that nothing was found."""

        def decide(table: pd.DataFrame) -> tuple[Array, Array]:
            return self.decide(self.model.outputs(table), exposure)

        [decision], [margin] = decide(row)
        about = {"id": row.index[0], "decision": decision, "margin": round(margin, 6)}
        reference, predicted = self._reference
        unlike = reference[self.decide(predicted, exposure)[0] != decision]
        changed = smallest_change(row, unlike, reference, decide, most)
        # Checked once more on the row alone, which is how a user would check it.
        if changed is None or (outcome := decide(changed)[0][0]) == decision:
            yield {**about, "feature": "(none found)"}
            return
        for name in row:
            if not row[name].equals(changed[name]):
                values = {
                    "value": shown(row[name].iloc[0]),
                    "new_value": shown(changed[name].iloc[0]),
                }
                yield {**about, "new_decision": outcome, "feature": name, **values}

    @cached_property
    def _weights(self) -> list[float] | float:
        return self.policy.weights(self.model.description.classes) if self.policy else 1.0

    @cached_property
    def _reference(self) -> tuple[pd.DataFrame, Array]:
        rows = self.training.sample(min(len(self.training), MOST_REFERENCE_ROWS), random_state=0)
        return rows, self.model.outputs(rows)
