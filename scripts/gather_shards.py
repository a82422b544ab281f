from typing import Any

from skyfold.model.feature_files import gathered, giving_way, write_set
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    table = gathered(job.input.shards, job.input.rows)
    names = giving_way(table.column_names, snakemake.wildcards.set, job.params.names["reserved"])
    write_set(table.rename_columns(names), job.output.features)
