from typing import Any

from skyfold.model.feature_files import located, usable, write_set
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    rows = located(job.input.rows, job.input.shards)
    write_set(rows, job.output.rows)
    write_set(usable(rows, job.params.file), job.output.places)
