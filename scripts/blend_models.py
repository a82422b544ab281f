from typing import Any

import numpy as np
import pandas as pd

from skyfold.config.description import Description
from skyfold.files import read_json, write_json
from skyfold.learn.novelty import fit_novelty
from skyfold.learn.splits import is_warm_up
from skyfold.model.feature_tables import read_places, read_sets
from skyfold.model.folder import ModelInfo, write_model
from skyfold.model.held_out import Fits, blend, of_scored
from skyfold.model.saved_scores import scores_to_save
from skyfold.model.saving import add_what_features_need
from skyfold.model.submission import as_submission
from skyfold.workflow.job import first, running

snakemake: Any

with running(snakemake) as job:
    fits, calibrators = Fits(**job.params.fits), read_json(job.input.calibrators)
    rows, places = pd.read_parquet(job.input.folds), read_places(job.input.places)
    blended = {
        scheme: blend(held_out, calibrators.get(scheme), job.params.settings["blend"], places)
        for scheme, held_out in fits.held_out(rows, job.input.predictions).items()
    }
    arrays = {
        f"{scheme} {name}": values
        for scheme, (_, found) in blended.items()
        for name, values in of_scored(found, rows).items()
    }
    np.savez(job.output.held_out, allow_pickle=False, **arrays)

    ensemble, headline = blended[fits.schemes[0]]
    about = Description(**job.params.model["description"])
    as_submission(rows["id"], headline["ensemble"], about).to_parquet(job.output.predicted)
    honest = np.where(is_warm_up(rows)[:, None], np.nan, headline["ensemble"])
    as_submission(rows["id"], honest, about).to_parquet(job.output.oof)
    write_json(job.output.search, searched := fits.searched(rows, job.input.predictions))

    sets = dict(zip(job.params.model["sets"], job.input.features, strict=True))
    own = [path for name, path in sets.items() if name not in job.params.model["context"]]
    novelty = fit_novelty(read_sets(own) if own else places[[]])
    scores = scores_to_save(about, rows, fits.schemes[0], headline)
    fitted = {"description": about, "ensemble": ensemble, "novelty": novelty, "scores": scores}
    info = ModelInfo(**job.params.model | fitted)
    members = fits.final_fits(job.input.fitted, [*info.roles, *info.gates.values()], searched)
    write_model(job.output.model, info, members)
    probe = first(job.input.probe)
    add_what_features_need(job.output.model, info, places, sets, job.input.weather, probe)
