"""What the Snakefile asks of the plan.

Snakemake's own signs of change miss edits and rerun too much, so the plan decides what is due.
Every input is `ancient`, and each due job has one more input: the output of the rule `begin`,
which is put out of date whenever anything is due.
"""

import os
import sys
import uuid
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from snakemake.io import ancient

from skyfold.errors import InputError
from skyfold.workflow.config import load_config
from skyfold.workflow.job import STATE, Job
from skyfold.workflow.planning.plan import Plan, make_plan, saved_plan
from skyfold.workflow.planning.task_plan import TaskPlan
from skyfold.workflow.project import PROJECT
from skyfold.workflow.summary import print_summary

BASE_MEGABYTES = 700
BASE_MINUTES = 5


class Bridge:
    planned: ClassVar[Plan | None] = None
    """Set by `skyfold run`, which has made the plan before it starts Snakemake."""

    def __init__(self, config: Mapping[str, Any], main_process: bool) -> None:
        try:
            self.plan = self.planned or (make_plan if main_process else saved_plan)(
                load_config(config)
            )
            self._main_process, self.keep_maps = main_process, self.plan.keep_maps
            self.results = _literal(str(self.plan.results))
            self.task = self.results + "/{task}"
            self.request = f"{self.results}/{STATE}/request"
            self.begun = f"{self.results}/{STATE}/begun"
            if main_process:
                self._signal()
        except (InputError, OSError) as error:
            sys.exit(f"error: {error}")

    def inputs(self, rule: str) -> Callable[[Any], list[Any]]:
        def files(wildcards: Any) -> list[Any]:
            task, job = self._job(rule, wildcards)
            paths = [ancient(str(task.folder / path)) for path in job.input_files]
            due = self._main_process and task.is_due(job)
            return [*paths, str(self.plan.results / STATE / "begun")] if due else paths

        return files

    def log(self, rule: str, name: str = "") -> str:
        return f"{self.task}/logs/{rule}{name and '/' + name}.log"

    def resources(self, rule: str) -> dict[str, Callable[..., int]]:
        """Memory and minutes that follow from the data's size, and double with each retry.

        A job that trains an AlexNet also asks for a GPU.
        """

        def mem_mb(wildcards: Any, attempt: int) -> int:
            return int(BASE_MEGABYTES + self._job(rule, wildcards)[1].megabytes) << (attempt - 1)

        def runtime(wildcards: Any, attempt: int) -> int:
            return int(BASE_MINUTES + self._job(rule, wildcards)[1].seconds / 6) << (attempt - 1)

        def gpu(wildcards: Any) -> int:
            return int(self._job(rule, wildcards)[1].settings.get("gpu", False))

        return {"mem_mb": mem_mb, "runtime": runtime, "gpu": gpu}

    def arguments(self, rule: str) -> Callable[[Any], list[str]]:
        """The command that runs a job: its script, the task's folder and the job's id."""

        def command(wildcards: Any) -> list[str]:
            task, job = self._job(rule, wildcards)
            script = PROJECT / "scripts" / f"{rule}.py"
            return [*self.plan.starter.interpreter(job), str(script), str(task.folder), job.id]

        return command

    def targets(self, stage: str | None = None) -> list[str]:
        return [
            _literal(str(task.folder / output))
            for task in self.plan.tasks.values()
            for job in task.targets(stage)
            for output in job.outputs
        ]

    def start(self, workflow: Any) -> None:
        rate = workflow.scheduling_settings.max_jobs_per_timespan
        if workflow.local_exec and rate and (rate.max_jobs, rate.timespan) == (100, 1):
            # This default is for a cluster's sake, and its timer holds up the exit for a second.
            workflow.scheduler.job_rate_limiter = None
        # These include any that Snakemake's own options force.
        needed = [job for job in workflow.dag.needrun_jobs() if job.wildcards.get("task")]
        self.plan.starter.warm_up(self._job(job.name, job.wildcards)[1] for job in needed)
        for task in self.plan.tasks.values():
            task.prune()

    def finish(self) -> None:
        if not self.planned:
            print_summary(self.plan)

    def _job(self, rule: str, wildcards: Any) -> tuple[TaskPlan, Job]:
        task, name = self.plan.tasks[wildcards.task], wildcards.get("name")
        return task, task.jobs[f"{rule}/{name}" if name else rule]

    def _signal(self) -> None:
        state = self.plan.results / STATE
        tasks = self.plan.tasks.values()
        if any(task.is_due(job) for task in tasks for job in task.jobs.values()):
            (state / "request").write_text(uuid.uuid4().hex)
            (state / "begun").touch()
            os.utime(state / "begun", (1, 1))


def _literal(path: str) -> str:
    return path.replace("{", "{{").replace("}", "}}")
