from typing import Any

from skyfold.model.feature_files import join_sets
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    join_sets({path.stem: path for path in job.input.sets}, job.output.table)
