"""Collecting the fit jobs' out-of-fold predictions for a recipe."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skyfold.cyclone.scale import LOWER_BOUNDS
from skyfold.learn.arrays import Array
from skyfold.learn.stacking import HeldOut
from skyfold.learn.two_stage import join_stages
from skyfold.workflow.routing import route


def gather(files: dict[str, Any], settings: dict[str, Any]) -> dict[str, HeldOut]:
    rows = pd.read_parquet(files["folds"])
    classify, outputs = bool(settings["classes"]), len(settings["classes"]) or 1
    gathered = {}
    for scheme in settings["schemes"]:
        folds = rows[f"{scheme}_fold"].to_numpy()
        models = []
        for name, role in settings["roles"]:
            router = settings["gates"].get(name)
            predicted = _seed_average(files["models"][router or name], scheme, folds, outputs)
            if router:
                experts = _seed_average(files["models"][name], scheme, folds, len(LOWER_BOUNDS))
                predicted = route(predicted, experts)
            if role == "rest":
                gate = _seed_average(files["gate"], scheme, folds, outputs)
                predicted = join_stages(gate, predicted, settings["threshold"])
            models.append(predicted)
        usual, lone = np.stack(models, axis=1)
        gathered[scheme] = HeldOut(usual, lone, rows["y"].to_numpy(), folds, classify)
    return gathered


def _seed_average(seeds: list[list[Path]], scheme: str, folds: Array, outputs: int) -> Array:
    total = np.zeros((2, len(folds), outputs))
    for folder in (folder for parts in seeds for folder in parts):
        with np.load(folder / "predictions.npz") as predictions:
            for key in predictions:
                if key.split()[0] == scheme:
                    total[:, folds == int(key.split()[1])] += predictions[key]
    return total / len(seeds)
