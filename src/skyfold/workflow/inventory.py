"""What intake found in a task's data: all that planning needs, with no data to read."""

import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from skyfold.workflow.description import Description
from skyfold.workflow.files import digest, read_json, write_json

INVENTORY = "inputs/inventory.json"
IDS = "inputs/ids.json"
WATCHED = "inputs/watched.json"


@dataclass
class Split:
    """The training or the test rows. `rows`, `content` and `labels` are hashes."""

    file: str
    size: int
    rows: str
    content: str
    """Of all images, tracks or feature columns, however they are sharded."""
    shards: dict[str, tuple[str, int]]
    labels: str | None = None
    period: list[str] = field(default_factory=list)


@dataclass
class Inventory:
    description: Description
    splits: dict[str, Split]
    facts: list[str]
    units: dict[str, int]
    files: dict[str, str]
    """The hash of each input table."""
    order: str | None = None
    """The hash of the order of rows that a sample submission asks for."""
    continues: bool = False
    """Whether a test storm is also a training storm."""
    notes: list[str] = field(default_factory=list)

    @property
    def classes(self) -> list[str]:
        return self.description.classes

    def save(self, folder: Path, request: str, watched: dict[str, str]) -> None:
        write_json(folder / INVENTORY, asdict(self))
        seal = {"paths": list(watched), "seal": digest(request, list(watched.values()))}
        write_json(folder / WATCHED, seal, indent=None)

    @classmethod
    def load(cls, folder: Path) -> Self:
        raw = read_json(folder / INVENTORY)
        raw["description"] = Description(**raw["description"])
        raw["splits"] = {name: Split(**split) for name, split in raw["splits"].items()}
        return cls(**raw)


def stamp(path: str | Path) -> str:
    """Changes whenever a file may have: unlike its mtime, its ctime cannot be set back."""
    try:
        status = os.stat(path)  # noqa: PTH116 - making a Path would double the cost per image
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def is_current(folder: Path, request: str) -> bool:
    """Whether the last intake served the same request and no file has been touched since."""
    if not (folder / WATCHED).exists() or not (folder / INVENTORY).exists():
        return False
    watched = read_json(folder / WATCHED)
    return bool(watched["seal"] == digest(request, list(map(stamp, watched["paths"]))))
