"""Collecting the fit jobs' out-of-fold predictions for a recipe."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array
from skyfold.learn.spec import FIRST_STAGE
from skyfold.learn.stacking import HeldOut
from skyfold.workflow.routing import gated_predictions


def gather(files: dict[str, Any], settings: dict[str, Any]) -> dict[str, HeldOut]:
    rows = pd.read_parquet(files["folds"])
    fits = {**files["models"], FIRST_STAGE: files["gate"]}

    def held_out(scheme: str) -> HeldOut:
        folds = rows[f"{scheme}_fold"].to_numpy()
        prediction = gated_predictions(
            lambda name: _seed_average(fits[name], scheme, folds),
            settings["gates"],
            settings["threshold"],
        )
        usual, lone = np.stack([prediction(*model) for model in settings["roles"]], axis=1)
        return HeldOut(usual, lone, rows["y"].to_numpy(), folds, bool(settings["classes"]))

    return {scheme: held_out(scheme) for scheme in settings["schemes"]}


def _seed_average(seeds: list[list[Path]], scheme: str, folds: Array) -> Array:
    """(2, rows, outputs): for the rows as they are, and for each alone."""
    totals: dict[int, Array] = {}
    for folder in (folder for parts in seeds for folder in parts):
        with np.load(folder / "predictions.npz") as predictions:
            for key in predictions:
                if key.split()[0] == scheme:
                    fold = int(key.split()[1])
                    totals[fold] = totals.get(fold, 0) + predictions[key]
    by_fold = np.concatenate([totals[fold] for fold in sorted(totals)], axis=1)
    return np.asarray(by_fold[:, np.argsort(np.argsort(folds, kind="stable"))] / len(seeds))
