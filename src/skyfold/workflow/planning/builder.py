"""Collecting a task's jobs, each with all that it depends on."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from skyfold.workflow.config import Config, Task
from skyfold.workflow.files import digest
from skyfold.workflow.inventory import Inventory
from skyfold.workflow.job import Job
from skyfold.workflow.planning.fingerprint import Fingerprints
from skyfold.workflow.planning.recipes import Resolved


@dataclass
class Builder:
    name: str
    config: Config
    task: Task
    inventory: Inventory
    recipes: Resolved
    code: Fingerprints
    jobs: dict[str, Job] = field(default_factory=dict)

    def add(
        self,
        rule: str,
        name: str = "",
        *,
        outputs: list[str],
        inputs: dict[str, Any] | None = None,
        settings: dict[str, Any] | None = None,
        after: dict[str, Any] | None = None,
        uses: Sequence[str] = (),
        megabytes: float = 0,
        seconds: float = 0,
    ) -> Job:
        """Add a job that depends on its settings, on `after`, and on its script and `uses`.

        `inputs` only orders jobs. `after` says which of their content matters, so that a job
        that reads a few columns of a table is not redone when the table gains others.
        """
        settings = settings or {}
        basis = {
            **self.code.of(f"scripts.{rule}", *uses),
            **{f"setting {key}": value for key, value in flattened(settings)},
            **{f"input {key}": digest(value) for key, value in (after or {}).items()},
        }
        job = Job(rule, name, inputs or {}, outputs, settings, basis, megabytes, seconds)
        return self.jobs.setdefault(job.id, job)


def flattened(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Dotted keys with their values as text; a long value is given by its hash."""
    for key, value in settings.items():
        if isinstance(value, dict) and 0 < len(value) <= 40:
            yield from flattened(value, f"{prefix}{key}.")
        else:
            text = json.dumps(value, ensure_ascii=True)
            yield f"{prefix}{key}", text if len(text) <= 80 else f"#{digest(text)}"
