from typing import Any

import pandas as pd

from skyfold.learn.stacking import fit_calibrators
from skyfold.model.feature_tables import read_places
from skyfold.model.held_out import Fits, blend, read_blended
from skyfold.model.variants import compare_variants
from skyfold.tables.writer import write_csv
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    rows, places = pd.read_parquet(job.input.folds), read_places(job.input.places)
    settings, blended = job.params.settings, read_blended(job.input.held_out)
    predictions = [(settings["title"], {s: found["all_rows"] for s, found in blended.items()})]
    for title, variant in settings["variants"].items():
        fits, by_scheme = Fits(**variant["fits"]), {}
        for scheme, held_out in fits.held_out(rows, job.input.predictions).items():
            calibrators = fit_calibrators(variant["calibration"], held_out)
            _, found = blend(held_out, calibrators, variant["blend"], places)
            by_scheme[scheme] = found["ensemble"]
        predictions.append((title, by_scheme))
    table = compare_variants(predictions, rows, fits)
    write_csv(table.assign(simulated=settings["simulated"]), job.output.table)
