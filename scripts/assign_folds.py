from typing import Any

import pandas as pd

from skyfold.errors import InputError
from skyfold.learn.splits import assign_folds, held_out_units
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    rows = pd.read_parquet(job.input.rows).join(pd.read_parquet(job.input.labels))
    usable = rows["id"].isin(pd.read_parquet(job.input.usable).iloc[:, 0])
    rows = rows[usable].reset_index(drop=True)
    settings = job.params.settings
    classes, units = settings["classes"], held_out_units(rows, settings["series"])
    rows["y"] = pd.Index(classes).get_indexer(rows["label"]) if classes else rows["label"]
    strata = rows["y"].to_numpy() if classes else None
    for scheme, count in settings["schemes"].items():
        # Rows that cannot be judged may have taken whole units with them.
        if (count := min(count, units[scheme].nunique())) < 2:
            raise InputError(
                f"only one {scheme} has rows that can be judged, so none can be held out"
            )
        rows[f"{scheme}_unit"] = units[scheme]
        rows[f"{scheme}_fold"] = assign_folds(units, scheme, count, strata)
    rows.to_parquet(job.output.folds)
