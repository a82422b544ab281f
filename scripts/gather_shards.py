from typing import Any

from skyfold.model.feature_files import gather_shards
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    gather_shards(job.input.shards, job.input.rows, job.output.features)
