import shutil
from typing import Any

from skyfold.files import atomic
from skyfold.workflow.job import running
from skyfold.workflow.publishing import publish_model

snakemake: Any

with running(snakemake, drafts=False) as job:
    publish_model(job.input.model, job.output.model, job.input.policy)
    with atomic(job.output.oof) as draft:
        shutil.copyfile(job.input.oof, draft)
    job.output.published.touch()
