from typing import Any

from skyfold.files import write_json
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    method, calibrators = job.params.settings["calibration"], dict[str, Any]()
    # Most recipes calibrate only the blend, and then this job needs no library.
    if method != "none":
        import pandas as pd

        from skyfold.learn.stacking import fit_calibrators
        from skyfold.model.held_out import Fits

        rows = pd.read_parquet(job.input.folds)
        held_out = Fits(**job.params.fits).held_out(rows, job.input.predictions)
        calibrators = {scheme: fit_calibrators(method, each) for scheme, each in held_out.items()}
    write_json(job.output.calibrators, calibrators, indent=None)
