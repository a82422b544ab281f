"""One job of the workflow, and the receipt that says what its outputs were made from."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from skyfold.workflow.files import digest, read_json

STATE = ".state"
PLAN = f"{STATE}/plan.json"
RECEIPTS = f"{STATE}/receipts"
FAILED = f"{STATE}/failed"


@dataclass
class Job:
    """Paths are relative to the task's folder, so results can be moved."""

    rule: str
    name: str
    inputs: dict[str, Any]
    """Paths, alone or nested in lists and mappings."""
    outputs: list[str]
    settings: dict[str, Any]
    basis: dict[str, str]
    """All that the outputs depend on, by plain name. The job is due when any of it changes."""
    megabytes: float = 0
    seconds: float = 0

    @property
    def id(self) -> str:
        return f"{self.rule}/{self.name}" if self.name else self.rule

    @cached_property
    def key(self) -> str:
        return digest(self.basis)

    @property
    def input_files(self) -> list[str]:
        return list(dict.fromkeys(_leaves(self.inputs)))

    def receipt_file(self, folder: Path) -> Path:
        return folder / RECEIPTS / f"{self.id}.json"

    def receipt(self, folder: Path) -> dict[str, Any] | None:
        path = self.receipt_file(folder)
        return read_json(path) if path.exists() else None

    def is_done(self, folder: Path) -> bool:
        return (self.receipt(folder) or {}).get("basis") == self.basis


def _leaves(paths: Any) -> Iterator[str]:
    if isinstance(paths, str):
        yield paths
    elif paths:
        for each in paths.values() if isinstance(paths, dict) else paths:
            yield from _leaves(each)
