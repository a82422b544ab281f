from typing import Any

import numpy as np
import pandas as pd

from skyfold.config.description import Description
from skyfold.model.saved_policy import class_probabilities
from skyfold.model.submission import read_probabilities
from skyfold.radar.shards import read_shard
from skyfold.radar.traffic import count_traffic, passages
from skyfold.tables.writer import write_csv
from skyfold.workflow.job import first, running

snakemake: Any

with running(snakemake) as job:
    about, inputs = Description(**job.params.settings["description"]), vars(job.input)
    classes = {"train": class_probabilities(pd.read_parquet(job.input.oof), about)}
    labelled = pd.read_parquet(job.input.folds).query("labelled")
    classes["train"].loc[labelled["id"]] = np.eye(len(about.classes))[labelled["y"]]
    if path := first(job.input.predictions):
        classes["test"] = read_probabilities(path, about)
    flown = {
        split: pd.concat(passages(read_shard(path)) for path in inputs[f"{split}_points"])
        for split in classes
    }
    probabilities = pd.concat(classes[split].loc[each.index] for split, each in flown.items())
    table = count_traffic(
        pd.concat(flown.values()), probabilities, **job.params.settings["traffic"]
    )
    write_csv(table, job.output.table)
