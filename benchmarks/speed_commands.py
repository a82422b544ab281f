"""The demo, a user's table and the real examples, through each command."""

import resource
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import BIRDS, REAL_DATA, ROOT, Run, command, seconds, show
from skyfold import Model


def demo(folder: Path) -> None:
    (folder / "Empty").write_text("rule all:\n    input: 'Empty'\n")
    quiet = ("--cores", "all", "--quiet", "all")
    start_up = command(
        folder, "snakemake", "-s", "Empty", "--scheduler", "greedy", *quiet, rounds=3
    )
    python = command(folder, "python", "-c", "import typer", rounds=3)
    pandas = command(folder, "python", "-c", "import pandas, pyarrow.parquet", rounds=3)
    show("--help", command(folder, "skyfold", "--help", rounds=3), "importing Typer", python)
    show("init", command(folder, "skyfold", "init", "table", rounds=3), "importing Typer", python)
    show("the demo, cold", command(folder, "skyfold", "run"))
    plain = command(folder, "snakemake", "-s", ROOT / "Snakefile", *quiet, rounds=3)
    show("nothing to do, snakemake", plain, "an empty Snakefile", start_up)
    ours = command(folder, "skyfold", "run", rounds=3)
    show("nothing to do, skyfold", ours, "an empty Snakefile", start_up)
    for stage in ("maps", "features", "folds", "oof", "calibrate", "ensemble", "submit", "report"):
        took = command(folder, "skyfold", "run", stage, "--force")
        show(f"{stage} --force", took, "an empty Snakefile", start_up)

    extras = ("--set", "tasks.demo_birds.curtail={}", "--set", "tasks.demo_birds.explain={}")
    for stage in ("curtail", "explain"):
        took = command(folder, "skyfold", "run", stage, *extras)
        show(stage, took, "an empty Snakefile", start_up)
    command(folder, "skyfold", "run", "--set", "tasks.demo_birds.blend=mean")
    show("compare", command(folder, "skyfold", "compare"), "importing pandas", pandas)
    storms = folder / "results" / "demo_storms"
    truth = ("--truth", storms / "simulated" / "test_labels.csv")
    took = command(folder, "skyfold", "score", storms / "submission.csv", *truth)
    show("score", took, "importing pandas", pandas)

    tracks = pd.read_csv(folder / "results" / "demo_birds" / "simulated" / "test.csv")
    tracks[:1].to_csv(folder / "track.csv", index=False)
    frame = next(storms.glob("simulated/**/*.jpg"))
    for task, one in (("storms", frame), ("birds", folder / "track.csv")):
        saved = folder / "results" / f"demo_{task}" / "model"
        took = command(folder, "skyfold", "predict", saved, one, "-o", "out.csv", rounds=2)
        show(f"predict one of {task}, command", took, "importing pandas", pandas)
        model = Model(saved)
        took = seconds(lambda model=model, one=one: model.predict(one), 10)
        show(f"predict one of {task}, loaded", 1000 * took, unit="ms")


def table(folder: Path) -> None:
    random = np.random.default_rng(7)
    for size in (1000, 100_000):
        rows = pd.DataFrame(random.normal(size=(size, 20))).add_prefix("x").round(4)
        rows["y"] = rows["x0"] * rows["x1"] + np.sin(rows["x2"]) + random.normal(0, 0.1, size)
        run = Run(
            folder / str(size), {"layout": "table", "train": "t.csv", "id": "id", "target": "y"}
        )
        rows.to_csv(run.folder / "t.csv", index_label="id")
        took = run.snakemake() if size == 1000 else run.skyfold()
        fitting = sum(run.costs("cpu_seconds", "fit_model")) / 2
        show(f"whole run, {size:,} rows", took, "its fits on 2 cores", fitting)
        model, path = Model(run.results / "model"), run.folder / "t.csv"
        reading = seconds(lambda path=path: pd.read_csv(path), 2)
        took = seconds(lambda model=model, path=path: model.predict(path), 2)
        show(f"predict {size:,} rows, loaded", took, "pandas.read_csv", reading)


def examples(folder: Path) -> None:
    storms = {"layout": "nasa", "data": str(REAL_DATA / "nasa")}
    tasks = {
        "storms": storms,
        "storms, published": {**storms, "recipe": "published"},
        "birds": BIRDS,
    }
    for name, task in tasks.items():
        run = Run(folder / name, task)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        took = run.skyfold()
        used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        show(
            f"{name}, cold, {used:.0f} CPU s",
            took,
            "its jobs on 2 cores",
            sum(run.costs("cpu_seconds")) / 2,
        )
        show("peak of any job", max(run.costs("peak_mb")), unit="MB")
        print(f"  score: {run.metrics['headline']}, test {run.metrics.get('test', {}).get('rmse')}")
    model, track = Model(run.results / "model"), pd.read_parquet(BIRDS["train"])[:1]
    show(
        "predict one real track, loaded",
        1000 * seconds(lambda: model.predict(track), 10),
        unit="ms",
    )
