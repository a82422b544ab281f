from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skyfold.files import digest, file_digest, remove
from skyfold.learn.spec import ModelSpec
from skyfold.model.fitting import FeatureFiles, Fit
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    settings, checkpoints = job.params.settings, None
    if job.params.checkpoints:
        # A network resumes only from what it left with the same data, settings and code.
        key = digest(settings, job.params.code, [file_digest(Path(p)) for p in snakemake.input])
        checkpoints = Path(job.params.checkpoints, key)
        for stale in set(checkpoints.parent.glob("*")) - {checkpoints}:
            remove(stale)

    given = {key: settings[key] for key in ("seed", "role", "classes", "series")}
    job.output.fitted.mkdir()
    predictions = Fit(ModelSpec(**settings["model"]), checkpoints=checkpoints, **given).run(
        FeatureFiles(job.input.train, job.input.lone, job.input.unlabelled, job.input.copies),
        pd.read_parquet(job.input.folds),
        settings["folds"],
        job.output.fitted if settings["final"] else None,
    )
    np.savez(job.output.predictions, allow_pickle=False, **predictions)
    if checkpoints:
        remove(checkpoints.parent)
