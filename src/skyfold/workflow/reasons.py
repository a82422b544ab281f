"""Saying in plain words what a run would do, and why."""

from collections import defaultdict
from collections.abc import Iterator

from skyfold.workflow.job import Job
from skyfold.workflow.planning.task_plan import STAGES, TaskPlan

_STAGE_OF = {rule: stage for stage, rules in STAGES.items() for rule in rules}
_MOST_SHOWN = 4


def explain_due(task: TaskPlan, due: list[Job]) -> Iterator[str]:
    alike = defaultdict(list)
    for job in due:
        alike[job.rule, _reason(task, job)].append(job.name)
    for (rule, reason), names in alike.items():
        count = f"{len(names)} jobs: " if len(names) > 1 else ""
        which = f" ({count}{_listed(names)})" if names[0] else ""
        stage = _STAGE_OF.get(rule, "features")
        yield f"{stage}: {rule.replace('_', ' ')}{which}, because {reason}"


def _reason(task: TaskPlan, job: Job) -> str:
    receipt = task.receipts[job.id]
    if job.id in task.forced:
        return "--force asks for it"
    if not receipt:
        return "it has not been done yet"
    before, now = receipt["basis"], job.basis
    changed = [key for key in {**now, **before} if before.get(key) != now.get(key)]
    if not changed:
        return "its output is missing"
    return _listed([_change(key, before.get(key), now.get(key)) for key in changed])


def _change(key: str, before: str | None, now: str | None) -> str:
    kind, _, name = key.partition(" ")
    subject = f"the {name}" if kind == "input" else f"the {key}"
    if before is None or now is None:
        return f"{subject} {'is new' if now else 'is no longer used'}"
    if kind in ("setting", "library") and "#" not in before[0] + now[0]:
        return f"{subject} changed from {before} to {now}"
    return f"{subject} changed"


def _listed(items: list[str]) -> str:
    hidden = len(items) - _MOST_SHOWN
    return ", ".join(items[:_MOST_SHOWN]) + (f" and {hidden} more" if hidden > 0 else "")
