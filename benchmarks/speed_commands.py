"""The demo and the real examples, through each command."""

import resource
from pathlib import Path

import pandas as pd

from benchmarks import floors
from benchmarks.harness import (
    BIRDS,
    CORES,
    REAL_DATA,
    ROOT,
    SNAKEMAKE_OPTIONS,
    Run,
    command,
    seconds,
    show,
)
from skyfold import Model
from skyfold.workflow.stages import STAGES


def demo(folder: Path) -> None:
    start_up, python = floors.empty_snakefile(), floors.importing("typer")
    show("--help", command(folder, "skyfold", "--help", rounds=3), "importing Typer", python)
    show("init", command(folder, "skyfold", "init", "table", rounds=3), "importing Typer", python)
    show("the demo, cold", command(folder, "skyfold", "run"))
    plain = ("--snakefile", ROOT / "Snakefile", *SNAKEMAKE_OPTIONS)
    for stage in STAGES:
        if stage not in ("check", "explain", "curtail", "traffic", "label"):
            ours = command(folder, "skyfold", "run", stage, "--force")
            show(f"{stage} again, skyfold", ours, "an empty Snakefile", start_up)
            forced = ("--forcerun", *STAGES[stage].rules.split())
            theirs = command(folder, "snakemake", stage, *plain, *forced)
            show(f"{stage} again, snakemake", theirs, "an empty Snakefile", start_up)

    pandas = floors.importing("pandas")
    command(folder, "skyfold", "run", "--set", "tasks.demo_birds.blend=mean")
    show("compare", command(folder, "skyfold", "compare"), "importing pandas", pandas)
    storms = folder / "results" / "demo_storms"
    truth = ("--truth", storms / "simulated" / "test_labels.csv")
    took = command(folder, "skyfold", "score", storms / "submission.csv", *truth)
    show("score", took, "importing pandas", pandas)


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
        inputs = [Path(task["train"])] if "train" in task else Path(task["data"]).rglob("*.jpg")
        work = floors.reading(inputs) + floors.fitting(run.checked())
        least = floors.empty_snakefile() + work / CORES
        show(f"{name}, cold, {used:.0f} CPU s", took, "floor", least)
        show("peak of any job", max(run.costs("peak_mb")), unit="MB")
        print(f"  score: {run.metrics['headline']}, test {run.metrics.get('test', {}).get('rmse')}")
    model, track = Model(run.results / "model"), pd.read_parquet(BIRDS["train"])[:1]
    show(
        "predict one real track, loaded",
        1000 * seconds(lambda: model.predict(track), 10),
        unit="ms",
    )
