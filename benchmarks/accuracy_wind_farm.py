"""Curtailment and the choice of labels, on new days: python -m benchmarks.accuracy_wind_farm"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import yaml

from benchmarks.harness import BIRDS, ROOT, Run
from skyfold.files import read_json
from skyfold.learn.arrays import Array
from skyfold.learn.labelling import labelling_order
from skyfold.learn.metrics import headline_score
from skyfold.learn.spec import ModelSpec
from skyfold.learn.training import TrainingData, train
from skyfold.model.feature_tables import read_sets
from skyfold.model.saved_policy import summarise
from skyfold.radar.policy import Policy
from skyfold.radar.thresholds import fit_threshold, held_out_decisions
from skyfold.wording import curtailment_lines

LEARNER = ModelSpec(kind="ridge", penalty=20, balance=0.5)
FIRST_LABELS, MORE_LABELS, SEEDS = 100, (100, 300), 8


def demo_curtailment(folder: Path) -> None:
    task = yaml.safe_load((ROOT / "config" / "config.yaml").read_text())["tasks"]["demo_birds"]
    run = Run(folder, task | {"curtail": True, "schemes": ["day"], "folds": 20})
    run.skyfold("curtail")
    print("Demo:", *curtailment_lines(read_json(run.results / "curtailment" / "summary.json")))


def real_curtailment(run: Run, rows: pd.DataFrame) -> None:
    """Without raw tracks, any whose heights overlap the rotor's counts as fully exposed."""
    policy, raw = Policy(), pd.read_parquet(BIRDS["train"])
    at_height = (raw["max_z"] >= policy.rotor_low_m) & (raw["min_z"] <= policy.rotor_high_m)
    times = {"start": rows["time"], "end": rows["time"] + raw["duration"]}
    exposed = pd.DataFrame({"exposure": at_height.astype(float), **times})
    truth = rows[["label", "day_unit", "day_fold"]].set_axis(["true_class", "unit", "fold"], axis=1)
    classes = pd.read_parquet(run.results / "oof.parquet").drop(columns="track_id")
    tracks = held_out_decisions(exposed, classes, truth, policy)
    found = summarise(tracks, policy.with_threshold(fit_threshold(tracks, policy.catch)))
    about = {"scheme": "day", "simulated": False, "catch": policy.catch}
    print("Real:", *curtailment_lines(found | about))


def labelling(run: Run, rows: pd.DataFrame) -> None:
    """With each day in turn as new, some labels of the others are known, and more are bought."""
    table = read_sets([run.results / "feature_sets" / "train" / "columns.parquet"])
    y, classes = rows["y"].to_numpy(), run.checked().description.classes

    def fitted_on(known: Array, new: Array) -> Array:
        data = TrainingData(table.iloc[known], y[known], classes)
        return train(LEARNER, data, 0).predict(table.iloc[new])

    scores = []
    for seed in range(SEEDS):
        found = {(how, n): np.zeros((len(y), len(classes))) for how in (0, 1) for n in MORE_LABELS}
        for new in rows.groupby("day_fold").indices.values():
            pool = np.random.default_rng(seed).permutation(np.setdiff1d(rows.index, new))
            labelled = np.arange(len(pool)) < FIRST_LABELS
            offered = rows.iloc[pool].reset_index(drop=True).assign(labelled=labelled)
            ranked = pool[labelling_order(fitted_on(pool[labelled], pool), offered)]
            for (how, count), predicted in found.items():
                bought = (pool[~labelled], ranked)[how][:count]
                predicted[new] = fitted_on(np.r_[pool[labelled], bought], new)
        scores.append({key: headline_score(y, each, "map") for key, each in found.items()})
    for count in MORE_LABELS:
        chance, ours = (np.array([each[how, count] for each in scores]) for how in (0, 1))
        gain = f"{np.mean(ours - chance):+.3f}, SD {np.std(ours - chance):.3f} over {SEEDS} draws"
        print(f"{count} more labels: mAP {ours.mean():.3f}; at random {chance.mean():.3f} ({gain})")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        birds = Run(Path(scratch, "birds"), BIRDS | {"schemes": ["day"]})
        birds.skyfold("ensemble")
        folds = pd.read_parquet(birds.results / "folds.parquet")
        real_curtailment(birds, folds)
        labelling(birds, folds)
        demo_curtailment(Path(scratch, "demo"))
