"""One case from raw data to predictions, stage by stage, through each way in."""

import shutil
from pathlib import Path

import pandas as pd

from benchmarks import floors
from benchmarks.harness import CORES, Run, command, seconds, show
from benchmarks.speed_cases import Case
from skyfold import Model
from skyfold.workflow.stages import STAGES


def time_case(case: Case, scratch: Path) -> None:
    for size in case.sizes:
        print(f" {size:,} training rows", flush=True)
        data = scratch / str(size) / "data"
        case.write(data, size)
        run = Run(data.parent / "run", case.task)
        work = _stages(run, data)
        start_up = floors.empty_snakefile()
        run.skyfold()
        show("nothing to do, skyfold", run.skyfold(), "floor", start_up)
        show("nothing to do, snakemake", run.snakemake(), "floor", start_up)
        shutil.rmtree(run.results)
        show("whole run, snakemake", run.snakemake(), "floor", start_up + work)
        _predictions(run, data)


def _stages(run: Run, data: Path) -> float:
    """Each after those before it. Gives the floor of all their work, without start-up."""
    tables = [path for path in data.glob("*.csv") if path.stem in ("train", "test")]
    raw = floors.reading([*data.rglob("*.jpg"), *tables]) / CORES
    times = {}
    run.skyfold("check")
    task = run.checked()
    # The first stage's time includes the check of the data.
    always = set.intersection(*(set(task.targets(stage)) for stage in ("ensemble", "report")))
    own = {stage: set(task.targets(stage)) - always for stage in STAGES if stage != "check"}
    stages = [stage for stage, files in own.items() if files]
    shutil.rmtree(run.results)
    for stage in stages:
        # A stage can be part of an earlier one, as `submit` is where the test set is scored.
        times[stage] = run.skyfold(stage, "--force")

    features = floors.reading(run.results.glob("features/t*.parquet"))
    fits = floors.fitting(task) / CORES
    least = {"maps": raw, "features": raw, "label": raw, "oof": features + fits}
    least |= dict.fromkeys(("submit", "explain", "report"), features)
    for stage, took in times.items():
        show(stage, took, "floor", floors.empty_snakefile() + least.get(stage, 0))
    return raw + fits


def _predictions(run: Run, data: Path) -> None:
    saved = run.results / "model"
    model, many = Model(saved), sorted(data.rglob("*.jpg"))
    one = many[:1]
    if not many:
        one, many = [run.folder / "one.csv"], [data / "train.csv"]
        pd.read_csv(many[0], nrows=1).to_csv(one[0], index=False)
    kinds = [seeds[0].spec.kind for seeds in model.members.values() if seeds]
    model.predict(*one)
    for name, inputs in {"one": one, "many": many}.items():
        with floors.time_in_learners("predict", kinds) as spent:
            took = seconds(lambda inputs=inputs: model.predict(*inputs))
        least = floors.reading(inputs) / min(CORES, len(inputs)) + sum(spent)
        show(f"predict {name}, Python", took, "floor", least)
        took = command(run.folder, "skyfold", "predict", saved, *inputs, "-o", "out.csv")
        show(f"predict {name}, skyfold", took, "floor", least + floors.importing("pandas"))
