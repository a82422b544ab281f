"""What each stage took, according to the logs of its jobs."""

import json
from pathlib import Path
from typing import Any

from skyfold.report.flow import Stage
from skyfold.workflow.job import COST
from skyfold.workflow.stages import STAGES


def job_costs(folder: Path, stage: str) -> list[dict[str, Any]]:
    """The first `output`, `seconds`, `cpu_seconds` and `peak_mb` of a stage's finished jobs."""
    rules, logs = STAGES[stage].rules.split(), folder / "logs"
    files = [log for r in rules for log in (*logs.glob(f"{r}.log"), *logs.glob(f"{r}/**/*.log"))]
    lines = (line for log in files for line in log.read_text(errors="replace").splitlines()[-1:])
    return [json.loads(line.removeprefix(COST)) for line in lines if line.startswith(COST)]


def timed_stages(folder: Path, results: list[str]) -> list[Stage]:
    """The stages that lead to the report. Jobs whose outputs are no longer wanted do not count."""
    wanted, stages = {str(folder / name) for name in results}, dict[str, Stage]()
    for name, stage in STAGES.items():
        costs = [cost for cost in job_costs(folder, name) if cost["output"] in wanted]
        if name == "report" or (costs and name not in ("explain", "curtail", "traffic", "label")):
            total = {key: sum(cost[key] for cost in costs) for key in ("seconds", "cpu_seconds")}
            total["peak_mb"] = max((cost["peak_mb"] for cost in costs), default=0)
            follows = stages.keys() & stage.follows.split()
            stages[name] = Stage(name, follows, len(costs), None if name == "report" else total)
    return list(stages.values())
