import platform
from importlib.metadata import version
from typing import Any

from skyfold.files import digest, write_json
from skyfold.workflow.job import running
from skyfold.workflow.publishing import keep_run
from skyfold.workflow.results_folder import remove_obsolete

snakemake: Any

with running(snakemake) as job:
    run, folder = digest(job.params.manifest)[:10], job.output.manifest.parent
    versions = {"skyfold": version("skyfold"), "python": platform.python_version()}
    write_json(job.output.manifest, {"run": run, **versions, **job.params.manifest})
    kept = {
        "manifest.json": job.output.manifest,
        "metrics.json": job.input.metrics,
        "oof.parquet": job.input.oof,
        "folds.parquet": job.input.folds,
    }
    keep_run(folder / "runs", run, kept)
    remove_obsolete(folder, job.params.results)
