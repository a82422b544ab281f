"""Planning a whole config: take the lock, check the data, and list each task's jobs."""

import json
import os
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from skyfold.errors import InputError
from skyfold.workflow.config import Config, Task
from skyfold.workflow.files import digest
from skyfold.workflow.inventory import Inventory, is_current
from skyfold.workflow.job import STATE
from skyfold.workflow.planning.builder import Builder
from skyfold.workflow.planning.claim import claim
from skyfold.workflow.planning.deployment import add_deployment
from skyfold.workflow.planning.features import FeaturePlan
from skyfold.workflow.planning.fingerprint import Fingerprints
from skyfold.workflow.planning.models import ModelPlan
from skyfold.workflow.planning.recipes import resolve
from skyfold.workflow.planning.record import add_manifest
from skyfold.workflow.planning.report import add_report
from skyfold.workflow.planning.results import ResultPlan
from skyfold.workflow.planning.task_plan import TaskPlan
from skyfold.workflow.project import PACKAGE
from skyfold.workflow.simulation import SIMULATORS
from skyfold.workflow.warm.starter import Starter

_INTAKE = "skyfold.workflow.intake"


@dataclass
class Plan:
    results: Path
    tasks: dict[str, TaskPlan]
    keep_maps: bool
    lock: FileLock | None = None
    """Held until the process ends. The system frees it then, even after a kill."""
    starter: Starter = field(default_factory=Starter)


def make_plan(config: Config, meanwhile: Callable[[], object] = lambda: None) -> Plan:
    """`meanwhile` is called while changed data is being read, if there is any."""
    results = Path(config.results)
    (results / STATE).mkdir(parents=True, exist_ok=True)
    lock = FileLock(results / STATE / "run.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"{results}: another run is using these results; wait for it") from None

    for name, task in config.tasks.items():
        claim(results / name, task)
    code = Fingerprints(results / STATE / "code.json")
    requests = {results / name: _request(task, config, code) for name, task in config.tasks.items()}
    starter = Starter()
    if changed := {f: asked for f, asked in requests.items() if not is_current(f, asked)}:
        starter.preload([_INTAKE])
        with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
            intakes = pool.map(partial(_take_in, starter), changed, changed.values())
            meanwhile()
            list(intakes)

    tasks = {}
    for name, task in config.tasks.items():
        inventory = Inventory.load(results / name)
        builder = Builder(name, config, task, inventory, resolve(name, task, inventory), code)
        features = FeaturePlan(builder)
        outcome = ResultPlan(builder, features, ModelPlan(builder, features))
        add_manifest(builder, outcome)
        add_deployment(builder, outcome)
        add_report(builder, outcome)
        tasks[name] = TaskPlan(results / name, builder.jobs, config.keep_maps)
        tasks[name].save()
    code.save()
    return Plan(results, tasks, config.keep_maps, lock, starter)


def saved_plan(config: Config) -> Plan:
    """The plan of the run in progress, as a job on a cluster's node sees it."""
    results = Path(config.results)
    tasks = {name: TaskPlan.load(results / name) for name in config.tasks}
    return Plan(results, tasks, config.keep_maps)


def _request(task: Task, config: Config, code: Fingerprints) -> str:
    return json.dumps(
        {
            "source": task.source(),
            "shard_rows": config.shard_rows,
            "other_files": task.other_files(),
            "turbines": task.curtail and task.curtail.turbines,
            "simulator": task.simulate and digest(code.of(SIMULATORS[task.layout]))[:12],
            "code": digest(code.of(_INTAKE)),
        }
    )


def _take_in(starter: Starter, folder: Path, request: str) -> None:
    command = [*starter.interpreter(), str(PACKAGE / "workflow" / "intake.py"), str(folder)]
    done = subprocess.run(command, input=request, text=True, capture_output=True, check=False)
    if done.returncode:
        raise InputError(done.stderr.strip() or f"reading the data for {folder} was stopped")
