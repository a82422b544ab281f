from typing import Any

import pandas as pd

from skyfold.model.feature_tables import read_places, read_sets
from skyfold.model.fitted import FittedModel
from skyfold.model.submission import in_form, with_every_number
from skyfold.tables.writer import write_csv
from skyfold.workflow.job import first, running

snakemake: Any

with running(snakemake) as job:
    model, rows = FittedModel(job.input.model), read_places(job.input.rows)
    predictions = model.predict_features(read_sets(job.input.features), rows)
    usual = pd.read_parquet(job.input.folds, columns=["y"])["y"].mean()
    submission = with_every_number(predictions, rows, model.description, usual)
    if path := first(job.input.order):
        order = pd.Index(rows["id"]).get_indexer(pd.read_parquet(path)["id"])
        predictions, submission = predictions.iloc[order], submission.iloc[order]
    write_csv(in_form(submission, model.description), job.output.submission)
    write_csv(predictions, job.output.predictions)
