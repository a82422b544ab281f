"""Fitting one model with one seed on some folds, and on all rows."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array
from skyfold.learn.member import Member
from skyfold.learn.spec import ModelSpec
from skyfold.learn.training import TrainingData, train
from skyfold.workflow.feature_tables import read_sets, stream_sets
from skyfold.workflow.files import remove
from skyfold.workflow.runner import Work


def fit_model(work: Work) -> None:
    spec = ModelSpec(**work.settings["model"])
    seed, role = work.settings["seed"], work.settings["role"]
    folds = pd.read_parquet(work.inputs["folds"])
    used = np.zeros(len(folds), bool)
    used[
        np.linspace(0, len(folds) - 1, min(len(folds), spec.most_rows or len(folds)), dtype=int)
    ] = 1
    data = _training_data(work, spec, folds["y"].to_numpy(), used)
    checkpoints = _checkpoints(work)
    if checkpoints and "storm" in folds:
        data = replace(data, storms=folds.set_index("id")["storm"])

    def fit(name: str, side: TrainingData) -> Member:
        return train(spec, side, seed, role, checkpoints and checkpoints / name)

    folder, fitted = work.outputs[0], {}
    folder.mkdir()
    for scheme, fold in filter(None, work.settings["fits"]):
        held_out = (folds[f"{scheme}_fold"] == fold).to_numpy()
        name = f"{scheme} {fold}"
        fitted[name] = fit(name, data.take(~held_out[used])), held_out
        print(f"{scheme} fold {fold}: {held_out.sum()} rows held out", flush=True)
    if None in work.settings["fits"]:
        fit("all", data).save(folder / "model")
    del data

    usual = _predict(fitted, work.inputs["train"], spec)
    lone = _predict(fitted, work.inputs["lone"], spec) if work.inputs["lone"] else usual
    predictions = {name: np.stack([usual[name], lone[name]]) for name in fitted}
    np.savez(folder / "predictions.npz", allow_pickle=False, **predictions)
    if checkpoints:
        remove(checkpoints.parent)


def _checkpoints(work: Work) -> Path | None:
    """The folder for a job with a network. What the job left under other settings is removed."""
    if "checkpoints" not in work.settings:
        return None
    folder = Path(work.folder, work.settings["checkpoints"])
    for stale in set(folder.parent.glob("*")) - {folder}:
        remove(stale)
    return folder


def _training_data(work: Work, spec: ModelSpec, y: Array, used: Array) -> TrainingData:
    sets, files = spec.features or (), work.inputs
    return TrainingData(
        read_sets(files["train"], sets, used),
        y[used],
        work.settings["classes"],
        lone=read_sets(files["lone"], sets, used) if files["lone"] and spec.lone_share else None,
        copies=[read_sets(path, sets, used) for path in files["copies"]],
        unlabelled=files["unlabelled"] and read_sets(files["unlabelled"], sets),
    )


def _predict(
    fitted: dict[str, tuple[Member, Array]], table: Path, spec: ModelSpec
) -> dict[str, Array]:
    """Each member's predictions for the rows that it did not see."""
    parts: dict[str, list[Array]] = {name: [] for name in fitted}
    for at, rows in stream_sets(table, spec.features or ()) if fitted else ():
        for name, (member, held_out) in fitted.items():
            if held_out[at].any():
                parts[name].append(member.predict(rows[held_out[at]]))
    return {name: np.vstack(found) for name, found in parts.items()}
