"""Images: a cold run against the published script, and growth with the number of frames."""

from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks import cyclone_baseline as baseline
from benchmarks.harness import Run, seconds, show
from skyfold.demo.storms import write_grey_storms, write_storms

SHARED_FRAMES, FULL_SET = 6_500, (70_257, 44_377)


def _plain_script(data: Path) -> np.ndarray:
    train, test = pd.read_csv(data / "train.csv"), pd.read_csv(data / "test.csv")
    paths = {path.name: path for path in data.rglob("*.jpg")}
    cube = baseline.colour_cube(paths[train["Filename"][0]])
    old, new = (
        pd.DataFrame(baseline.four_features(baseline.read_coldness(paths[n], cube)) for n in names)
        for names in (train["Filename"], test["Filename"])
    )
    model = make_pipeline(StandardScaler(), RidgeCV(np.logspace(-2, 3, 20)))
    return np.asarray(model.fit(old, train["WindSpeed"]).predict(new))


def cold_published(folder: Path) -> None:
    write_storms(folder / "data", frames_per_storm=500, seed=7)
    run = Run(folder, {"layout": "ioai", "data": "data", "recipe": "published"})
    ours, expected = run.skyfold("submit"), []
    theirs = seconds(lambda: expected.extend(_plain_script(folder / "data")))
    show("cold `run submit`, 1,000 colour frames", ours, "plain script", theirs)
    found = pd.read_csv(run.results / "submission.csv")["WindSpeed"]
    show("RMS difference of predictions", np.sqrt(np.mean((found - expected) ** 2)), unit="kt")


def _linked_set(data: Path, originals: list[Path], sizes: tuple[int, int]) -> None:
    """A `nasa` folder of any size, whose images are hard links to a few simulated ones."""
    data.mkdir()
    for split, size in zip(("training", "test"), sizes, strict=True):
        number = np.arange(size)
        storms = pd.Series(number // 150).astype(str).radd(split)
        ids = storms + "_" + (number % 150).astype(str)
        for position, name in enumerate(ids):
            (data / f"{name}.jpg").hardlink_to(originals[position % len(originals)])
        frames = pd.DataFrame({"image_id": ids, "storm_id": storms, "relative_time": number * 1800})
        frames.to_csv(data / f"{split}_set_features.csv", index=False)
        labels = pd.DataFrame({"image_id": ids, "wind_speed": 30 + number % len(originals)})
        labels.to_csv(data / f"{split}_set_labels.csv", index=False)


def growth(folder: Path) -> None:
    write_grey_storms(folder / "few", storms=4, frames_per_storm=20, seed=7)
    originals = sorted((folder / "few").rglob("*.jpg"))
    decode = seconds(lambda: [Image.open(path).load() for path in originals], 3) / len(originals)
    found = []
    for sizes in ((SHARED_FRAMES - 1000, 1000), FULL_SET):
        run = Run(folder / str(sizes[0]), {"layout": "nasa", "data": "data"})
        _linked_set(run.folder / "data", originals, sizes)
        took = run.skyfold("features", "--set", "keep_maps=false")
        peak = max(run.costs("peak_mb", "maps") + run.costs("peak_mb", "shards"))
        show(
            f"features of {sum(sizes):,} frames",
            took,
            "decoding on 2 cores",
            decode * sum(sizes) / 2,
        )
        found.append((took / sum(sizes), peak))
    show("time per frame, large", found[1][0] * 1000, "small", found[0][0] * 1000, "ms")
    show("peak of a shard's job, large", found[1][1], "small", found[0][1], "MB")

    rest = ("submit", "--set", "keep_maps=false", "--set", "tasks.task.folds=2")
    rest += ("--set", "tasks.task.schemes=[storm]")
    show("from there to the submission, two folds", run.skyfold(*rest))
    show("peak of any job", max(run.costs("peak_mb")), unit="MB")
    show("nothing to do, skyfold", run.skyfold(*rest, rounds=2))
    top = {"keep_maps": False, "tasks": {"task": {**run.task, "folds": 2, "schemes": ["storm"]}}}
    run.write_config(top)
    show("nothing to do, snakemake", run.snakemake("submit", rounds=2))
