"""A task's jobs set against what is on disk: which are due, and why."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from skyfold.workflow.files import atomic, read_json, remove
from skyfold.workflow.job import PLAN, RECEIPTS, Job

STAGES = {
    "maps": ("decode_frames", "decode_tracks"),
    "features": ("measure_frames", "measure_tracks", "read_weather", "join_features"),
    "folds": ("assign_folds",),
    "oof": ("fit_model",),
    "calibrate": ("fit_calibrators",),
    "ensemble": ("blend_models", "score_model", "compare_variants"),
    "submit": ("write_submission",),
    "explain": ("explain_rows",),
    "curtail": ("decide_curtailment",),
    "label": ("label_tracks",),
    "report": ("write_manifest", "write_report"),
}
"""The rules of each stage. Fetching weather is in none, so that `--force` does not repeat it."""


@dataclass
class TaskPlan:
    folder: Path
    jobs: dict[str, Job]
    keep_maps: bool = True
    forced: set[str] = field(default_factory=set)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(folder, {name: Job(**job) for name, job in read_json(folder / PLAN).items()})

    def save(self) -> None:
        fields = Job.__dataclass_fields__
        text = json.dumps({i: {f: getattr(job, f) for f in fields} for i, job in self.jobs.items()})
        path = self.folder / PLAN
        if not path.exists() or path.read_text() != text:
            with atomic(path) as draft:
                draft.write_text(text)

    @cached_property
    def makers(self) -> dict[str, Job]:
        return {output: job for job in self.jobs.values() for output in job.outputs}

    @cached_property
    def receipts(self) -> dict[str, dict[str, Any] | None]:
        """As they stood when the run began."""
        return {name: job.receipt(self.folder) for name, job in self.jobs.items()}

    def of_stage(self, stage: str) -> list[Job]:
        return [job for job in self.jobs.values() if job.rule in STAGES[stage]]

    def targets(self, stage: str | None) -> list[Job]:
        """The jobs that a stage stands for; with None, those of a whole run."""
        if stage is None:
            return [job for job in self.jobs.values() if not self._is_dropped(job)]
        # Whatever gives predictions is scored and goes on record.
        record = [self.jobs["write_manifest"]] if stage in ("ensemble", "submit") else []
        return self.of_stage(stage) + record

    def sources(self, job: Job) -> set[str]:
        """The jobs whose outputs it reads."""
        return {self.makers[path].id for path in job.input_files if path in self.makers}

    def is_whole(self, job: Job) -> bool:
        return all((self.folder / output).exists() for output in job.outputs)

    def is_due(self, job: Job) -> bool:
        receipt = self.receipts[job.id]
        if job.id in self.forced or not receipt or receipt["basis"] != job.basis:
            return True
        return not self._is_dropped(job) and not self.is_whole(job)

    def due_for(self, targets: Iterable[Job]) -> list[Job]:
        """The jobs that will run for these targets, in order."""
        needed = {job.id for job in targets}
        read, due = set(needed), []
        for job in reversed(self.jobs.values()):
            if job.id not in needed:
                continue
            needed |= (sources := self.sources(job))
            if self.is_due(job) or (job.id in read and not self.is_whole(job)):
                due.append(job)
                read |= sources
        return due[::-1]

    def prune(self) -> None:
        """Remove what jobs made that no longer exist, such as a submission without a test set."""
        for path in (self.folder / RECEIPTS).rglob("*.json"):
            name = path.relative_to(self.folder / RECEIPTS).as_posix().removesuffix(".json")
            if name not in self.jobs and not name.startswith("fetch_weather/"):
                for output in set(read_json(path)["outputs"]) - self.makers.keys():
                    remove(self.folder / output)
                path.unlink()

    def _is_dropped(self, job: Job) -> bool:
        return not self.keep_maps and job.rule == "decode_frames"
