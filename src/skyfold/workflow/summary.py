"""The scores and the files of a run, as printed at its end."""

import csv
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from skyfold.workflow.files import read_json
from skyfold.workflow.planning.plan import Plan
from skyfold.workflow.planning.task_plan import STAGES, TaskPlan
from skyfold.workflow.wording import METRIC_NAMES, estimate, score_lines

_SHOWN = [
    rule for stage in list(STAGES)[list(STAGES).index("ensemble") :] for rule in STAGES[stage]
]


def print_summary(plan: Plan) -> None:
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    for name, task in plan.tasks.items():
        console.print(f"\n{name}", style="bold")
        if _is_current(task, "metrics.json"):
            metrics = read_json(task.folder / "metrics.json")
            for line in [*score_lines(metrics), *metrics["notes"]]:
                console.print(f"  {line}")
        if _is_current(task, "variants.csv"):
            console.print(_variants(task.folder / "variants.csv"), soft_wrap=False)
        shown = [o for job in task.jobs.values() if job.rule in _SHOWN for o in job.outputs]
        files = [file for file in shown if file != "held_out.npz" and _is_current(task, file)]
        console.print(f"  Files in {task.folder}" + (f": {', '.join(files)}" if files else ""))


def _is_current(task: TaskPlan, output: str) -> bool:
    job = task.makers.get(output)
    return bool(job and job.is_done(task.folder) and task.is_whole(job))


def _variants(path: Path) -> Table:
    with path.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    first = rows[0]
    metric = METRIC_NAMES[first["metric"]]
    heading = f"{metric} by {first['scheme']}" + " (simulated)" * (first["simulated"] == "True")
    table = Table("variant", heading, "difference", box=None, padding=(0, 0, 0, 2))

    def cell(row: dict[str, Any], key: str) -> str:
        interval = [float(row[f"{key}_{end}"]) for end in ("low", "high")]
        return estimate({"value": float(row[key]), "interval": interval}, first["metric"])

    for row in rows:
        if row["scheme"] == first["scheme"]:
            difference = "" if row is first else cell(row, "difference")
            table.add_row(row["variant"], cell(row, "score"), difference)
    return table
