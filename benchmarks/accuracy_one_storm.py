"""Train on one strong real storm with daily-maximum labels; test on single frames of the others.

    python -m benchmarks.accuracy_one_storm

Once on the grey frames, and once through the `ioai` layout, on every third frame redrawn as a
McIDAS JPEG. The workflow makes the features, and each recipe gives its model for one storm.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.harness import REAL_DATA, Run
from skyfold import cyclone
from skyfold.config.inventory import Inventory
from skyfold.config.recipes import resolve
from skyfold.config.schema import Task
from skyfold.demo.drawing import draw_mcidas
from skyfold.learn.training import TrainingData, train
from skyfold.model.feature_tables import read_sets

STRONG_KNOTS = 96


def redraw(folder: Path) -> None:
    nasa = REAL_DATA / "nasa"
    tables = (pd.read_csv(nasa / f"training_set_{name}.csv") for name in ("features", "labels"))
    frames = pd.merge(*tables)[::3]
    when = pd.Timestamp("2020-01-01") + pd.to_timedelta(frames["Relative Time"], "s")
    names = frames["Storm ID"] + "_4kmirimg_" + when.dt.strftime("%Y%m%d%H%M") + ".jpg"
    folder.mkdir()
    for image, name in zip(frames["Image ID"], names, strict=True):
        counts = cyclone.kelvin_map(nasa / "train" / f"{image}.jpg", cyclone.Camera(colour=False))
        draw_mcidas(cyclone.to_kelvin(counts)).save(folder / name, quality=90)
    labels = pd.DataFrame({"Filename": names, "WindSpeed": frames["Wind Speed"]})
    labels.to_csv(folder / "train.csv", index=False)


def transfer_errors(run: Run, recipe: str) -> list[float]:
    inventory = Inventory.load(run.results / "inputs")
    inventory.traits.append("one_storm")
    task = Task(layout=run.task["layout"], data=run.task["data"], recipe=recipe)
    [spec] = resolve("task", task, inventory).main.specs(blended_only=True)
    table = read_sets(run.results / f"feature_sets/train/{name}.parquet" for name in spec.features)
    rows = pd.read_parquet(run.results / "folds.parquet")
    daily = rows.groupby(["storm", rows["time"] // 86_400])["y"].transform("max").to_numpy()
    errors = []
    for storm in rows.loc[rows["y"] >= STRONG_KNOTS, "storm"].unique():
        seen = (rows["storm"] == storm).to_numpy()
        member = train(spec, TrainingData(table[seen], daily[seen], []), seed=0)
        errors.append(
            np.sqrt(np.mean((member.predict(table[~seen])[:, 0] - rows["y"][~seen]) ** 2))
        )
    return errors


def main(folder: Path) -> None:
    redraw(folder / "redrawn")
    for layout, data in (("nasa", REAL_DATA / "nasa"), ("ioai", folder / "redrawn")):
        task = {"layout": layout, "data": str(data), "features": ["structure", "dvorak"]}
        run = Run(folder / layout, task)
        sets = (f"results/task/feature_sets/train/{name}.parquet" for name in task["features"])
        run.skyfold("folds", *sets)
        ours, theirs = (transfer_errors(run, recipe) for recipe in ("default", "published"))
        print(
            f"{layout}: mean RMSE over {len(ours)} training storms: default {np.mean(ours):.1f}, "
            f"published {np.mean(theirs):.1f} kt ({1 - np.mean(ours) / np.mean(theirs):.0%} lower)"
        )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
