"""`default` beside AutoGluon's default preset, on the same folds.

    python -m benchmarks.peer_autogluon PYTHON [TABLE ...]

PYTHON is that of another environment, with `autogluon.tabular`. The real birds alone take
AutoGluon about 40 CPU minutes, so run this in the background.
"""

import resource
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from sklearn import datasets

from benchmarks.harness import BIRDS, REAL_DATA, Run
from skyfold.learn.metrics import headline_score, paired_difference
from skyfold.wording import estimate

BUNDLED = ("diabetes", "breast_cancer", "wine", "iris", "digits")
FOLDS = 3
PEER = """
import pandas as pd, sys
from autogluon.tabular import TabularPredictor
table, parts = pd.read_parquet("peer.parquet"), []
for fold, new in table.groupby("fold"):
    model = TabularPredictor("y", sys.argv[1], path=f"peer{fold}", verbosity=0)
    model.fit(table.drop(new.index).drop(columns="fold"))
    predict = model.predict if sys.argv[1] == "regression" else model.predict_proba
    parts.append(pd.DataFrame(predict(new.drop(columns=["y", "fold"]))))
pd.concat(parts).sort_index().rename(columns=str).fillna(0).to_parquet("theirs.parquet")
"""


def cpu_seconds(work: Callable[[], object]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def task_of(name: str, folder: Path) -> dict[str, Any]:
    if name == "birds":
        return BIRDS | {"schemes": ["day"]}
    if name == "storms":
        return {"layout": "nasa", "data": str(REAL_DATA / "nasa"), "schemes": ["storm"]}
    getattr(datasets, f"load_{name}")(as_frame=True).frame.to_csv(
        folder / "t.csv", index_label="id"
    )
    kind = "number" if name == "diabetes" else "class"
    columns = {"id": "id", "target": "target", "target_type": kind}
    return {"layout": "table", "train": str(folder / "t.csv"), "folds": FOLDS, **columns}


def compare(name: str, python: str, folder: Path) -> None:
    run = Run(folder, task_of(name, folder))
    # A table's own columns are all that both get. Of storms, both get our features.
    if name == "storms":
        run.skyfold("features")
    our_time = cpu_seconds(lambda: run.skyfold("ensemble"))
    about, headline = run.checked().description, run.metrics["headline"]
    rows, scheme = pd.read_parquet(run.results / "folds.parquet"), headline["scheme"]
    table = pd.read_parquet(run.results / "features" / "train.parquet").reset_index(drop=True)
    table = table[list(about.columns) or table.columns]
    table.attrs = {}
    table.assign(y=rows["y"], fold=rows[f"{scheme}_fold"]).to_parquet(folder / "peer.parquet")
    problem = {0: "regression", 2: "binary"}.get(len(about.classes), "multiclass")
    command = [python, "-c", PEER, problem]
    their_time = cpu_seconds(lambda: subprocess.run(command, cwd=folder, check=True))

    columns = [str(label) for label in range(len(about.classes))] or ["y"]
    theirs = pd.read_parquet(folder / "theirs.parquet").reindex(columns=columns, fill_value=0)
    ours = pd.read_parquet(run.results / "oof.parquet")[about.outputs].to_numpy()
    y, metric, units = rows["y"].to_numpy(), headline["metric"], rows[f"{scheme}_unit"].to_numpy()
    gap = estimate(paired_difference(y, ours, theirs.to_numpy(), metric, units), metric)
    print(
        f"{name}: {metric} {headline['value']:.4g} in {our_time:.0f} CPU s; AutoGluon "
        f"{headline_score(y, theirs.to_numpy(), metric):.4g} in {their_time:.0f}; ours less {gap}",
        flush=True,
    )


if __name__ == "__main__":
    for each in sys.argv[2:] or (*BUNDLED, "birds", "storms"):
        with TemporaryDirectory() as scratch:
            compare(each, sys.argv[1], Path(scratch))
