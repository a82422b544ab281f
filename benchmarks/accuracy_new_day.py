"""Each real day of birds in turn as the test set: the fully nested score, beside the cross-fitted.

Then the cross-fitted score with random halves of the columns, to show how much it owes to them.

python -m benchmarks.accuracy_new_day
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.harness import BIRDS, Run
from skyfold import Model
from skyfold.learn.metrics import score


def main(folder: Path) -> None:
    tracks = pd.read_parquet(BIRDS["train"])
    days = tracks["timestamp_start_radar_utc"].dt.date
    submissions = []
    for day in days.unique():
        task = {**BIRDS, "train": "train.parquet", "test": "test.parquet", "schemes": ["day"]}
        run = Run(folder / str(day), task)
        tracks[days != day].to_parquet(run.folder / "train.parquet")
        tracks[days == day].drop(columns="bird_group").to_parquet(run.folder / "test.parquet")
        run.skyfold("submit")
        submissions.append(pd.read_csv(run.results / "submission.csv", index_col=0))
    whole = Run(folder / "all", {**BIRDS, "schemes": ["day"]})
    whole.skyfold("ensemble")

    nested = pd.concat(submissions).loc[tracks["track_id"]]
    cross_fitted = pd.read_parquet(whole.results / "oof.parquet")[nested.columns]
    y = nested.columns.get_indexer(tracks["bird_group"])
    for name, predicted in (("each day as the test set", nested), ("cross-fitted", cross_fitted)):
        scores = score(y, predicted.to_numpy(), list(nested.columns), np.asarray(days))
        print(f"{name}: macro mAP {scores['map']}, log loss {scores['log_loss']['value']:.3f}")

    columns = list(Model(whole.results / "model").description.columns)
    features = sorted(set(columns) - set(BIRDS["position"].values()))
    for seed in range(4):
        half = np.random.default_rng(seed).permutation(features)[::2].tolist()
        task = {**whole.task, "ignore": [*BIRDS["ignore"], *half]}
        run = Run(folder / f"half{seed}", task)
        run.skyfold("ensemble")
        print(f"half of the columns: macro mAP {run.metrics['headline']['value']:.3f}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
