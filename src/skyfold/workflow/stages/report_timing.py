"""The plan by stage, with what each cost according to its receipts."""

from typing import Any

from skyfold.report.flow import Stage
from skyfold.workflow.planning.task_plan import STAGES, TaskPlan


def timed_stages(task: TaskPlan) -> list[Stage]:
    finished = _sources_of_report(task)
    stage_of: dict[str, str] = {}
    stages = []
    for name in STAGES:
        if jobs := task.of_stage(name):
            follows = {stage_of[s] for job in jobs for s in task.sources(job) if s in stage_of}
            stage_of |= {job.id: name for job in jobs}
            receipts = [job.receipt(task.folder) for job in jobs if job.id in finished]
            cost = None if name == "report" else _total(list(filter(None, receipts)))
            stages.append(Stage(name, follows, len(jobs), cost))
    return stages


def _sources_of_report(task: TaskPlan) -> set[str]:
    """Any other job may be running at this moment."""
    needed = {"write_report"}
    for job in reversed(task.jobs.values()):
        if job.id in needed:
            needed |= task.sources(job)
    return needed


def _total(receipts: list[dict[str, Any]]) -> dict[str, float] | None:
    if not receipts:
        return None
    times = {key: sum(each[key] for each in receipts) for key in ("seconds", "cpu_seconds")}
    return {**times, "peak_mb": max(each["peak_mb"] for each in receipts)}
