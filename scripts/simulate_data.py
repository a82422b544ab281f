from pkgutil import resolve_name
from typing import Any

from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    resolve_name(job.params.simulator)(job.output.folder)
