"""A config's tasks before their data is checked: what the checkpoint reads."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar

from skyfold.config.feature_sets import FEATURE_SETS
from skyfold.config.inventory import INVENTORY
from skyfold.config.layouts import LAYOUTS
from skyfold.config.loading import load_config
from skyfold.config.schema import ASKED_OF_THE_CHECK
from skyfold.errors import InputError
from skyfold.files import digest, stamp
from skyfold.workflow.checked_task import CheckedTask
from skyfold.workflow.file_names import can_be_input, is_nameable
from skyfold.workflow.results_folder import RECORDS, needs_another_check, refuse_foreign_files

_TABLES = (".csv", ".tsv", ".gz", ".parquet", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_READ_BESIDE_A_TABLE = re.compile(
    r"sample.*submission|submission.*format|simulated\.txt", re.IGNORECASE
)


def any_of(names: Iterable[str]) -> str:
    """A constraint for a wildcard."""
    return "|".join(map(re.escape, names))


def sets_from(*sources: str) -> str:
    """A constraint that takes the feature sets of these sources."""
    return any_of(name for name, each in FEATURE_SETS.items() if each.source in sources)


class Tasks:
    """The checked config."""

    _namespaces: ClassVar[dict[str, list[Any]]] = {}
    """Snakemake reads a module anew for each `use rule`, and one reading has the checkpoint."""

    def __init__(self, config: Mapping[str, Any], checkpoints: Any) -> None:
        try:
            self.config = load_config(config)
            if not is_nameable(self.config.results):
                cause = "Snakemake would read part of it as a wildcard; use `skyfold run`"
                raise InputError(f"results: {self.config.results}: {cause}")
            for name, task in self.config.tasks.items():
                refuse_foreign_files(self._folder(name), task)
        except (InputError, OSError) as error:
            sys.exit(f"error: {error}")
        self._readings = self._namespaces.setdefault(
            digest(self.config.results, *self.config.tasks), []
        )
        self._readings.append(checkpoints)
        self._checked: dict[tuple[str, str], CheckedTask] = {}

    def checked(self, name: str) -> CheckedTask:
        """The task as its check found it. Until that is done, Snakemake is made to wait for it."""
        checkpoints = next(each for each in reversed(self._readings) if hasattr(each, "check_data"))
        checkpoints.check_data.get(task=name)
        key = name, stamp(self._folder(name) / "inputs" / INVENTORY)
        if key not in self._checked:
            self._checked[key] = CheckedTask(name, self.config)
        return self._checked[key]

    def conda(self) -> str | None:
        """An environment's name, or its file or folder, which Snakemake would seek in `rules/`."""
        named = self.config.conda
        return str(Path(named).absolute()) if named and Path(named).exists() else named

    def layout(self, name: str) -> str:
        """The class of a task's layout."""
        return LAYOUTS[self.config.tasks[name].layout].layout

    def simulator(self, name: str) -> str:
        """The function that simulates a task's data."""
        return LAYOUTS[self.config.tasks[name].layout].simulator or ""

    def reading(self, name: str) -> dict[str, Any]:
        """All settings that the check of the data depends on."""
        task = self.config.tasks[name]
        return {
            "task": task.source()
            | self._raw_paths(name)
            | task.model_dump(include={*ASKED_OF_THE_CHECK}),
            "other_files": task.other_files(),
            "turbines": task.curtail and task.curtail.turbines,
            "shard_rows": self.config.shard_rows,
        }

    def readers(self, name: str) -> tuple[str, ...]:
        """The further code that reads a task's files."""
        return LAYOUTS[self.config.tasks[name].layout].readers

    def raw_data(self, name: str) -> dict[str, str | list[str]]:
        """The user's files and folders, which other rules may make."""
        task, paths, tables = self.config.tasks[name], self._raw_paths(name), []
        if "data" in paths and not task.simulate:
            folder, first = Path(paths["data"]), LAYOUTS[task.layout].first_table
            tables = sorted(str(p) for p in folder.glob("[!.]*") if p.suffix.lower() in _TABLES)
            if first and not any(Path(first).stem in Path(each).name.lower() for each in tables):
                tables.append(str(folder / first))
                del paths["data"]
        return {
            **{key: path for key, path in paths.items() if can_be_input(path)},
            "tables": list(filter(can_be_input, tables)),
            "other_files": list(filter(can_be_input, task.other_files())),
        }

    def records(self, name: str) -> list[str]:
        """A further input while records or pieces are lost, which needs no record to be noticed."""
        return [str(RECORDS.parent)] * needs_another_check(self._folder(name))

    def stamps(self, name: str) -> dict[str, str]:
        """Snakemake alone would miss an edit within a folder, and one with an older mtime."""
        roots = [*self._raw_paths(name).values(), *self.config.tasks[name].other_files()]
        files = [file for root in roots for file in self._files_at(root)]
        return {"raw data": digest(files, list(map(stamp, files)))}

    def _folder(self, name: str) -> Path:
        return Path(self.config.results, name)

    def _raw_paths(self, name: str) -> dict[str, str]:
        task = self.config.tasks[name]
        return {"data": f"{self._folder(name)}/simulated"} if task.simulate else task.raw_paths()

    def _files_at(self, root: str) -> Iterator[str]:
        if Path(root).is_file():
            beside = Path(root).parent.iterdir()
            yield root
            yield from sorted(str(each) for each in beside if _READ_BESIDE_A_TABLE.match(each.name))
        results = [self._folder(name).resolve() for name in self.config.tasks]
        for parent, children, names in os.walk(root, followlinks=True):
            visible = (child for child in children if child[0] != ".")
            children[:] = sorted(c for c in visible if Path(parent, c).resolve() not in results)
            yield from (f"{parent}/{name}" for name in sorted(names) if name[0] != ".")
