from typing import Any

import pandas as pd

from skyfold.context import Context
from skyfold.model.feature_files import giving_way
from skyfold.model.feature_tables import context_features, read_places, read_sets, write_features
from skyfold.workflow.job import first, running

snakemake: Any

with running(snakemake) as job:
    table, rows = job.params.table, read_places(job.input.places)
    features = read_sets(job.input.features) if job.input.features else rows[[]]
    weather = pd.read_parquet(path) if (path := first(job.input.weather)) else None
    history = None
    if path := first(job.input.earlier_places):
        earlier, files = read_places(path), job.input.earlier_features
        history = table["series"], earlier, read_sets(files) if files else earlier[[]]
    found = context_features(
        snakemake.wildcards.set,
        Context(features, rows, weather, table["alone"]),
        job.params.feature_set["options"],
        history,
    )
    found.columns = giving_way(found.columns, snakemake.wildcards.set, job.params.names["reserved"])
    write_features(found, rows["id"], job.output.features)
