from typing import Any

import pandas as pd

from skyfold.learn.splits import with_folds
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    rows = pd.read_parquet(job.input.rows).join(pd.read_parquet(job.input.labels))
    usable = rows["id"].isin(pd.read_parquet(job.input.usable).iloc[:, 0])
    rows = with_folds(rows[usable].reset_index(drop=True), **job.params.settings)
    rows.to_parquet(job.output.all_rows)
    scored = rows[rows["scored"]].drop(columns=["labelled", "scored"])
    scored.assign(position=scored.index).reset_index(drop=True).to_parquet(job.output.folds)
