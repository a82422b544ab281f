"""The checked, normalised pieces of a task's data that jobs read, under `inputs/`."""

import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.config.description import Description
from skyfold.errors import InputError
from skyfold.files import digest, file_digest
from skyfold.tables import Table, normalise, read_table

PROBE = "probe"

_ENDINGS = (
    ".csv",
    ".csv.gz",
    ".tsv",
    ".tsv.gz",
    ".parquet",
    ".xlsx",
    ".xlsm",
    ".xlsb",
    ".xls",
    ".ods",
)


@dataclass
class SplitData:
    """The training or the test rows, as a layout read them."""

    file: Path
    rows: pd.DataFrame
    """`id` and, where known, the series, `time` (seconds), `lon` and `lat`."""
    shards: dict[str, tuple[str, int]]
    """The hash and the number of rows of each staged shard."""
    labels: pd.DataFrame | None = None
    """`label`, and `group` if there is one. Test labels may have gaps."""
    content: str = ""
    """A hash of the raw data; by default that of the shards."""

    def __post_init__(self) -> None:
        self.content = self.content or digest(self.shards)


@dataclass
class Dataset:
    """All that a layout found."""

    description: Description
    splits: dict[str, SplitData]
    traits: list[str]
    """The sources of features that it offers, and whatever else `needs` and `when` may name."""
    notes: list[str] = field(default_factory=list)
    recipes: str | None = None
    """Which file of each recipe applies; by default that for classes or for numbers."""
    doubts: list[str] = field(default_factory=list)
    """Like `notes`, but reasons to distrust a score."""


@dataclass
class Staging:
    """Reads the user's files and writes the pieces, keeping the hashes of both."""

    folder: Path
    shard_rows: int | None = None
    memory: Path | None = None
    """A folder that outlives the pieces, for keeping shards as they were."""
    files: dict[str, str] = field(default_factory=dict)
    pieces: dict[str, str] = field(default_factory=dict)

    def use(self, path: Path) -> Path:
        """Put a file of the user's on record."""
        if not path.is_file():
            raise InputError(f"{path}: no such file")
        self.files[str(path)] = file_digest(path)
        return path

    def read(self, path: Path, required: Sequence[str]) -> Table:
        """Put a table on record, and read it."""
        return read_table(self.use(path), required)

    def copy(self, path: Path) -> str:
        """Stage a file as it is, so that no later edit can reach this run. Gives the piece."""
        name = f"copy-{digest(str(path))[:8]}{''.join(filter(_is_plain, path.suffixes[-2:]))}"
        self.store(name, partial(shutil.copyfile, self.use(path)))
        return name

    def write(self, name: str, frame: pd.DataFrame) -> str:
        """Stage a table, and give its hash."""
        plain = {"compression": None, "use_dictionary": False, "write_statistics": False}
        return self.store(f"{name}.parquet", partial(frame.to_parquet, index=False, **plain))

    def write_columns(
        self, split: str, ids: pd.Series, features: pd.DataFrame
    ) -> dict[str, tuple[str, int]]:
        """Stage the feature set `columns`, and give the split's shards."""
        # A feature may be called `id`.
        table = features.reset_index(drop=True)
        table.insert(0, "(id)", ids.astype("str").array)
        return {split: (self.write(split, table), len(table))}

    def probe(self, name: str) -> Path:
        """Where to write a small input, on which a saved model checks its feature code."""
        (self.folder / PROBE).mkdir(parents=True, exist_ok=True)
        return self.folder / PROBE / name

    def store(self, name: str, write: Callable[[Path], object]) -> str:
        """Stage a piece of any form, and give its hash."""
        self.folder.mkdir(parents=True, exist_ok=True)
        write(self.folder / name)
        self.pieces[name] = file_digest(self.folder / name)
        return self.pieces[name]


def _is_plain(suffix: str) -> bool:
    return suffix[1:].isalnum()


def tables_named(folder: Path, stem: str) -> list[Path]:
    """The tables of this name in a folder, in any letter case and any format that is read."""
    names = {normalise(stem + ending) for ending in _ENDINGS}
    tables = (path.name for path in os.scandir(folder) if path.name.lower().endswith(_ENDINGS))
    return sorted(folder / name for name in tables if normalise(name) in names)


def find_table(folder: Path, stem: str) -> Path | None:
    """The one table of this name in a folder, if there is any."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    found = tables_named(folder, stem)
    if len(found) > 1:
        raise InputError(f"{folder}: both {found[0].name} and {found[1].name}; keep one")
    return found[0] if found else None


def require_table(folder: Path, stem: str) -> Path:
    """The one table of this name in a folder."""
    if path := find_table(folder, stem):
        return path
    raise InputError(f"{folder}: has no {stem}.csv")


def refuse_duplicates(ids: pd.Series, lines: Sequence[int] | np.ndarray, path: Path) -> None:
    """Name the first id that comes twice, with both its lines."""
    repeats = np.flatnonzero(ids.duplicated())
    if len(repeats):
        repeated = ids.iloc[repeats[0]]
        first = lines[int(np.argmax(ids == repeated))]
        cause = f"the id '{repeated}' is already on line {first}"
        raise InputError(f"{path}, line {lines[repeats[0]]}: {cause}")


def unique_ids(table: Table, column: str) -> pd.Series:
    """A column of ids, none blank and none twice."""
    ids = table.text(column)
    refuse_duplicates(ids, table.lines, table.path)
    return ids
