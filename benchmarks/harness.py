"""Running the commands that users run, and measuring them."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skyfold.config.loading import load_config
from skyfold.workflow.checked_task import CheckedTask
from skyfold.workflow.stages import STAGES
from skyfold.workflow.timing import job_costs

ROOT = Path(__file__).resolve().parents[1]
REAL_DATA = Path(os.environ.get("SKYFOLD_DATA", ROOT.parent / "shared" / "data"))
CORES = len(os.sched_getaffinity(0))
BIN = Path(sys.executable).parent
SNAKEMAKE_OPTIONS = ("--cores", "all", "--quiet", "all", "--scheduler", "greedy")

BIRDS = {
    "layout": "table",
    "train": str(REAL_DATA / "aicup" / "track_features.parquet"),
    "id": "track_id",
    "target": "bird_group",
    "time": "timestamp_start_radar_utc",
    "group": "block",
    "position": {"lon": "lon_mean", "lat": "lat_mean"},
    "ignore": ["bird_species"],
}


def seconds(action: Callable[[], object], rounds: int = 1) -> float:
    """The best wall time of some rounds."""
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def command(folder: Path, program: str, *arguments: object, rounds: int = 1) -> float:
    words = [str(BIN / program), *map(str, arguments)]

    def call() -> None:
        done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)

    return seconds(call, rounds)


@dataclass
class Run:
    """One task in a folder of its own."""

    folder: Path
    task: dict[str, Any]

    def __post_init__(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self.results = self.folder / "results" / "task"
        self.write_config({"tasks": {"task": self.task}})

    def write_config(self, config: dict[str, Any]) -> None:
        (self.folder / "config.yaml").write_text(json.dumps(config))

    def skyfold(self, *arguments: object, rounds: int = 1) -> float:
        options = ("--configfile", "config.yaml")
        return command(self.folder, "skyfold", "run", *arguments, *options, rounds=rounds)

    def snakemake(self, *arguments: object, rounds: int = 1) -> float:
        options = ("-s", ROOT / "Snakefile", "--configfile", "config.yaml", *SNAKEMAKE_OPTIONS)
        return command(self.folder, "snakemake", *arguments, *options, rounds=rounds)

    def checked(self) -> CheckedTask:
        """The task's files and settings, once its data is checked."""
        config = load_config({"results": str(self.results.parent), "tasks": {"task": self.task}})
        return CheckedTask("task", config)

    def costs(self, key: str, folder: str = "") -> list[float]:
        """`seconds`, `cpu_seconds` or `peak_mb` of each job that writes to that folder."""
        costs = (cost for stage in STAGES for cost in job_costs(self.results, stage))
        within = Path("results", "task", folder)
        return [cost[key] for cost in costs if Path(cost["output"]).is_relative_to(within)]

    @property
    def metrics(self) -> dict[str, Any]:
        return dict(json.loads((self.results / "metrics.json").read_text()))


def show(what: str, ours: float, other: str = "", theirs: float = 0, unit: str = "s") -> None:
    beside = f"; {other} {theirs:.3g} {unit}; ratio {ours / theirs:.3g}" if other else ""
    print(f"  {what}: {ours:.3g} {unit}{beside}", flush=True)
