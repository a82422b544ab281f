from typing import Any

import pandas as pd

from skyfold.model.feature_tables import write_features
from skyfold.radar.shards import read_shard
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    # Ids that were not copied would keep every shard mapped in memory.
    places = pd.concat(read_shard(path).rows().astype({"id": object}) for path in job.input.points)
    write_features(places.drop(columns="id"), places["id"], job.output.places)
