"""Attributions for chosen rows, and counterfactuals for borderline ones."""

import numpy as np
import pandas as pd

from skyfold.radar.policy import Policy
from skyfold.tables import write_csv
from skyfold.workflow.deployment import Explain
from skyfold.workflow.feature_tables import read_sets
from skyfold.workflow.fitted_model import FittedModel
from skyfold.workflow.runner import Work
from skyfold.workflow.stages.attribution_table import COLUMNS, attribution_table
from skyfold.workflow.stages.counterfactual_table import CHANGE_COLUMNS, Judge
from skyfold.workflow.stages.track_files import exposure_of


def explain_rows(work: Work) -> None:
    [folder] = work.outputs
    folder.mkdir()
    asked = Explain(**work.settings["explain"])
    policy = work.settings["curtail"] and Policy(**work.settings["curtail"])
    model = FittedModel(work.inputs["model"])
    tables = {split: read_sets(p, model.about.sets) for split, p in work.inputs["tables"].items()}

    judge = Judge(model, policy, tables["train"])
    attributions, changes = [], []
    for split, table in tables.items():
        chosen, wanted = table.index.isin(asked.ids), np.zeros((len(table), 1), int)
        places = pd.read_parquet(work.inputs["places"][split])
        predicted = model.outputs(table, places)
        if model.description.classes:
            exposure = np.ones(len(table))
            if policy:
                exposed = exposure_of(work.inputs["tracks"][split], policy)
                exposure = exposed.loc[table.index, "exposure"].to_numpy()
            wanted, (_, margins) = judge.of_interest(predicted), judge.decide(predicted, exposure)
            borderline = (margins <= asked.margin) & (exposure > 0)
            if split == "test" or "test" not in tables:
                closest = np.argsort(margins, kind="stable")
                chosen[closest[borderline[closest]][: asked.borderline]] = True
            for row in np.flatnonzero(chosen & borderline).tolist():
                lines = judge.flip(table, places, row, exposure[row], asked.most_changes)
                changes += [{"split": split, **line} for line in lines]
        if chosen.any():
            found = attribution_table(
                model, table[chosen], predicted[chosen], wanted[chosen], asked.top
            )
            attributions += found.assign(split=split).to_dict("records")
    write_csv(pd.DataFrame(attributions, columns=["split", *COLUMNS]), folder / "attributions.csv")
    if model.description.classes:
        write_csv(
            pd.DataFrame(changes, columns=["split", *CHANGE_COLUMNS]),
            folder / "counterfactuals.csv",
        )
