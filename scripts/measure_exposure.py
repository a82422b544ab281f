from typing import Any

import pandas as pd

from skyfold.radar.exposure import measure_exposure
from skyfold.radar.policy import Policy
from skyfold.radar.shards import read_shard
from skyfold.workflow.job import first, running

snakemake: Any

with running(snakemake) as job:
    policy = Policy(**job.params.settings).with_turbines(first(job.input.turbines))
    shards = map(read_shard, job.input.points)
    pd.concat(measure_exposure(tracks, policy) for tracks in shards).to_parquet(job.output.exposure)
