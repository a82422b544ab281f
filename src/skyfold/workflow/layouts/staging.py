"""The checked, normalised pieces of a task's data that jobs read, under `inputs/`."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from skyfold.errors import InputError
from skyfold.tables import Table, normalise, read_table
from skyfold.workflow.arrow_files import write_arrow
from skyfold.workflow.description import Description
from skyfold.workflow.files import atomic, digest, file_digest
from skyfold.workflow.inventory import stamp

_ENDINGS = (".csv", ".csv.gz", ".tsv", ".tsv.gz", ".parquet")


@dataclass
class Rows:
    """The training or the test rows, as a layout read them."""

    file: Path
    rows: pd.DataFrame
    """`id` and, where known, `storm`, `time`, `lon` and `lat`."""
    shards: dict[str, tuple[str, int]]
    labels: pd.DataFrame | None = None
    """`label`, and `group` if there is one. Test labels may have gaps."""
    content: str = ""

    def __post_init__(self) -> None:
        self.content = self.content or digest(self.shards)


@dataclass
class Dataset:
    description: Description
    splits: dict[str, Rows]
    facts: list[str]
    notes: list[str] = field(default_factory=list)


@dataclass
class Staging:
    folder: Path
    shard_rows: int | None
    watched: dict[str, str] = field(default_factory=dict)
    """The stamp of each path whose change calls for another intake, taken before it was read."""
    files: dict[str, str] = field(default_factory=dict)

    def watch(self, path: str | Path) -> str:
        return self.watched.setdefault(str(path), stamp(path))

    def use(self, path: Path) -> Path:
        if not self.watch(path) or path.is_dir():
            raise InputError(f"{path}: no such file")
        self.files[str(path)] = file_digest(path)
        return path

    def read(self, path: Path, required: Sequence[str]) -> Table:
        return read_table(self.use(path), required)

    def find(self, folder: Path, stem: str) -> Path | None:
        """The table of this name in a folder, in any letter case and any format that is read."""
        if not self.watch(folder) or not folder.is_dir():
            raise InputError(f"{folder}: no such folder")
        found = tables_named(folder, stem)
        if len(found) > 1:
            raise InputError(f"{folder}: both {found[0].name} and {found[1].name}; keep one")
        return found[0] if found else None

    def require(self, folder: Path, stem: str) -> Path:
        if path := self.find(folder, stem):
            return path
        raise InputError(f"{folder}: has no {stem}.csv")

    def write(self, name: str, frame: pd.DataFrame) -> str:
        """Store a piece and give its hash."""
        plain = {"compression": None, "use_dictionary": False, "write_statistics": False}
        return self._store(f"{name}.parquet", partial(frame.to_parquet, **plain))

    def write_tracks(self, name: str, raw: pd.DataFrame) -> str:
        return self._store(f"{name}.arrow", partial(write_arrow, pa.Table.from_pandas(raw)))

    def remove_others(self) -> None:
        """The pieces of an earlier intake that this one did not write again."""
        for path in (self.folder / "inputs").iterdir():
            if path.suffix in (".parquet", ".arrow") and str(path) not in self.watched:
                path.unlink()

    def _store(self, name: str, write: Callable[[Path], object]) -> str:
        path = self.folder / "inputs" / name
        with atomic(path) as draft:
            write(draft)
        self.watched[str(path)] = stamp(path)
        return file_digest(path)


def tables_named(folder: Path, stem: str) -> list[Path]:
    names = {normalise(stem + ending) for ending in _ENDINGS}
    tables = (path.name for path in os.scandir(folder) if path.name.lower().endswith(_ENDINGS))
    return sorted(folder / name for name in tables if normalise(name) in names)


def refuse_duplicates(ids: pd.Series, lines: Sequence[int] | np.ndarray, path: Path) -> None:
    repeats = np.flatnonzero(ids.duplicated())
    if len(repeats):
        repeated = ids.iloc[repeats[0]]
        first = lines[int(np.argmax(ids == repeated))]
        cause = f"the id '{repeated}' is already on line {first}"
        raise InputError(f"{path}, line {lines[repeats[0]]}: {cause}")


def unique_ids(table: Table, column: str) -> pd.Series:
    ids = table.text(column)
    refuse_duplicates(ids, table.lines, table.path)
    return ids
