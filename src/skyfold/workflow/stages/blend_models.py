"""The ensemble: its held-out predictions, and the saved model."""

from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array, State
from skyfold.learn.crossfit import cross_fit
from skyfold.learn.novelty import fit_novelty
from skyfold.learn.spec import FIRST_STAGE
from skyfold.workflow.description import Description
from skyfold.workflow.feature_sets import COMBINE_WEATHER, FEATURE_SETS
from skyfold.workflow.feature_tables import joined, read_sets, write_table
from skyfold.workflow.files import read_json
from skyfold.workflow.model_folder import EARLIER, WEATHER, About, write_model
from skyfold.workflow.runner import Work
from skyfold.workflow.scene import scene_of
from skyfold.workflow.stages.gather import gather
from skyfold.workflow.submission import as_submission


def blend_models(work: Work) -> None:
    oof_file, held_out_file, model_folder = work.outputs
    rows = pd.read_parquet(work.inputs["folds"])
    calibrators = read_json(work.inputs["calibrators"])
    scene = scene_of(pd.read_parquet(work.inputs["places"]), work.settings["blend"]["consensus"])
    heads = {}
    arrays: dict[str, Array] = {}
    for scheme, held_out in gather(work.inputs, work.settings).items():
        heads[scheme], found = cross_fit(
            held_out, calibrators[scheme], work.settings["blend"], scene
        )
        arrays |= {f"{scheme} {name}": values for name, values in found.items()}
    np.savez(held_out_file, allow_pickle=False, **arrays)

    headline = work.settings["schemes"][0]
    description = Description(**work.settings["description"])
    as_submission(rows["id"], arrays[f"{headline} ensemble"], description).to_parquet(oof_file)
    _save_model(work, model_folder, description, heads[headline], rows)


def _save_model(
    work: Work, folder: Path, description: Description, head: State, rows: pd.DataFrame
) -> None:
    settings, train = work.settings, work.inputs["train"]
    roles = dict(settings["roles"][position] for position in settings["blend"]["members"])
    own = [name for name in settings["sets"] if FEATURE_SETS[name].source != "context"]
    gates = {name: gate for name, gate in settings["gates"].items() if name in roles}
    about = About(
        description,
        settings["sets"],
        settings["context"],
        roles,
        settings["threshold"],
        settings["blend"]["consensus"],
        head,
        fit_novelty(read_sets(train, own)),
        settings["options"],
        gates,
    )
    fits = {name: work.inputs["models"][name] for name in [*roles, *gates.values()]}
    fits[FIRST_STAGE] = work.inputs["gate"]
    write_model(
        folder, about, {name: [p[-1] / "model" for p in seeds] for name, seeds in fits.items()}
    )
    if work.inputs["weather"]:
        tables = [*map(pd.read_parquet, work.inputs["weather"])]
        resolve_name(COMBINE_WEATHER)(tables).to_parquet(folder / WEATHER)
    context = settings["context"]
    if bases := [
        base for name in context if FEATURE_SETS[name].looks_back for base in context[name]
    ]:
        # A storm to predict may continue a training storm. Its frames' labels stay behind.
        past = {name: read_sets(train, [name]) for name in bases}
        write_table(joined({"rows": rows[["storm", "time"]], **past}, rows["id"]), folder / EARLIER)
