from typing import Any

import numpy as np
import pandas as pd

from skyfold.config.deployment import Explain
from skyfold.model.counterfactuals import Decisions, MostLikely
from skyfold.model.explanations import RowsToExplain, explain
from skyfold.model.feature_tables import read_places, read_sets
from skyfold.model.fitted import FittedModel
from skyfold.model.saved_policy import read_policy
from skyfold.radar.curtailment import Actions
from skyfold.tables import write_csv
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    model, settings, inputs = FittedModel(job.input.model), job.params.settings, vars(job.input)
    classes, policy = model.description.classes, next(map(read_policy, job.input.policy), None)
    decisions: Decisions = (
        Actions(policy, policy.weights(classes)) if policy else MostLikely(classes)
    )

    splits = {}
    for split in ("train", "test") if inputs["test_features"] else ("train",):
        features = read_sets(inputs[f"{split}_features"])
        stakes = np.ones(len(features))
        if policy:
            exposed = pd.read_parquet(inputs[f"{split}_exposure"][0])
            stakes = exposed.loc[features.index, "exposure"].to_numpy()
        splits[split] = RowsToExplain(features, read_places(*inputs[f"{split}_places"]), stakes)

    attributions, changes = explain(model, splits, Explain(**settings["explain"]), decisions)
    job.output.folder.mkdir()
    write_csv(attributions, job.output.folder / "attributions.csv")
    if classes:
        write_csv(changes, job.output.folder / "counterfactuals.csv")
