from typing import Any

import numpy as np

from skyfold.config.deployment import Explain
from skyfold.model.counterfactuals import Decisions, MostLikely
from skyfold.model.explanations import RowsToExplain, explain
from skyfold.model.feature_tables import read_places, read_sets
from skyfold.model.fitted import FittedModel
from skyfold.radar.curtailment import Actions
from skyfold.radar.exposure import exposure_of_shards
from skyfold.radar.policy import Policy
from skyfold.tables import write_csv
from skyfold.workflow.job import first, running

snakemake: Any

with running(snakemake) as job:
    model, settings, inputs = FittedModel(job.input.model), job.params.settings, vars(job.input)
    classes, turbines = model.description.classes, first(job.input.turbines)
    policy = settings["curtail"] and Policy(**settings["curtail"]).with_turbines(turbines)
    decisions: Decisions = (
        Actions(policy, policy.weights(classes)) if policy else MostLikely(classes)
    )

    splits = {}
    for split in ("train", "test") if inputs["test_features"] else ("train",):
        features = read_sets(inputs[f"{split}_features"])
        stakes = np.ones(len(features))
        if policy:
            exposed = exposure_of_shards(inputs[f"{split}_points"], policy)
            stakes = exposed.loc[features.index, "exposure"].to_numpy()
        splits[split] = RowsToExplain(features, read_places(*inputs[f"{split}_places"]), stakes)

    attributions, changes = explain(model, splits, Explain(**settings["explain"]), decisions)
    job.output.folder.mkdir()
    write_csv(attributions, job.output.folder / "attributions.csv")
    if classes:
        write_csv(changes, job.output.folder / "counterfactuals.csv")
