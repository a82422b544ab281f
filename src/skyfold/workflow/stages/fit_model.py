"""Fitting one model with one seed on some folds, and on all rows."""

from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.learn.spec import ModelSpec
from skyfold.learn.training import TrainingData, train
from skyfold.settings import unknown
from skyfold.workflow.feature_tables import read_sets
from skyfold.workflow.runner import Work


def fit_model(work: Work) -> None:
    spec = ModelSpec(**work.settings["model"])
    seed, role = work.settings["seed"], work.settings["role"]
    folds = pd.read_parquet(work.inputs["folds"])
    data = TrainingData(
        _read(work.inputs["train"], spec),
        folds["y"].to_numpy(),
        work.settings["classes"],
        lone=work.inputs["lone"] and _read(work.inputs["lone"], spec),
        copies=[_read(path, spec) for path in work.inputs["copies"]],
        unlabelled=work.inputs["unlabelled"] and _read(work.inputs["unlabelled"], spec),
    )
    folder, predictions = work.outputs[0], {}
    folder.mkdir()
    for scheme, fold in filter(None, work.settings["fits"]):
        held_out = (folds[f"{scheme}_fold"] == fold).to_numpy()
        member = train(spec, data.take(~held_out), seed, role)
        predicted = member.predict(data.table[held_out])
        lone = predicted if data.lone is None else member.predict(data.lone[held_out])
        predictions[f"{scheme} {fold}"] = np.stack([predicted, lone])
        print(f"{scheme} fold {fold}: {held_out.sum()} rows held out", flush=True)
    np.savez(folder / "predictions.npz", allow_pickle=False, **predictions)
    if None in work.settings["fits"]:
        train(spec, data, seed, role).save(folder / "model")


def _read(path: Path, spec: ModelSpec) -> pd.DataFrame:
    table = read_sets(path, spec.features or ())
    for name in set(spec.columns or ()) - set(table.columns):
        raise InputError(f"config: {unknown('feature column', name, table.columns)}")
    return table[spec.columns] if spec.columns else table
