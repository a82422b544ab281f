from typing import Any

import pandas as pd

from skyfold.model.feature_tables import read_places, read_sets
from skyfold.model.fitted import FittedModel
from skyfold.tables.writer import write_csv
from skyfold.workflow.job import first, running

snakemake: Any

with running(snakemake) as job:
    model, rows = FittedModel(job.input.model), read_places(job.input.places)
    predictions = model.predict_features(read_sets(job.input.features), rows)
    if path := first(job.input.order):
        order = pd.read_parquet(path)["id"]
        predictions = predictions.iloc[pd.Index(rows["id"]).get_indexer(order)]
    submitted = [header for _, header in model.description.headers]
    write_csv(predictions[submitted], job.output.submission)
    write_csv(predictions, job.output.predictions)
