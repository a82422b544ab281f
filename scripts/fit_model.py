from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skyfold.files import digest, file_digest, remove
from skyfold.learn.spec import ModelSpec
from skyfold.model.fitting import FeatureFiles, Fit
from skyfold.model.given import GivenFiles
from skyfold.workflow.job import first, running

snakemake: Any

with running(snakemake) as job:
    settings, checkpoints = job.params.settings, None
    if job.params.checkpoints:
        # A network resumes only from what it left with the same data, settings and code.
        key = digest(settings, job.params.code, [file_digest(Path(p)) for p in snakemake.input])
        checkpoints = Path(job.params.checkpoints, key)
        for stale in set(checkpoints.parent.glob("*")) - {checkpoints}:
            remove(stale)

    spec, rows = ModelSpec(**settings["model"]), pd.read_parquet(job.input.folds)
    job.output.fitted.mkdir()
    if given := settings.get("given"):
        files, test_rows = GivenFiles(given["id"], settings["classes"]), first(job.input.test_rows)
        predictions = files.held_out(job.input.given[0], rows, settings["folds"])
        ids = pd.read_parquet(test_rows)["id"] if test_rows else rows["id"][:0]
        files.save(spec, first(job.input.given[1:]), ids, job.output.fitted)
    else:
        about = {key: settings[key] for key in ("seed", "role", "classes", "series")}
        predictions = Fit(spec, checkpoints=checkpoints, **about).run(
            FeatureFiles(job.input.train, job.input.lone, job.input.unlabelled, job.input.copies),
            rows,
            settings["folds"],
            job.output.fitted if settings["final"] else None,
        )
    np.savez(job.output.predictions, allow_pickle=False, **predictions)
    if checkpoints:
        remove(checkpoints.parent)
