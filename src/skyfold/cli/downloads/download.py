"""Fetch a data set: read its tables, get the images that they list, then write the tables."""

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock
import pandas as pd
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from skyfold.cli.downloads.datasets import DATASETS, Split
from skyfold.cli.downloads.destination import STATE, Destination
from skyfold.cli.downloads.server import Server
from skyfold.errors import InputError
from skyfold.layouts.ioai import Ioai
from skyfold.layouts.listed_frames import ListedFrames
from skyfold.layouts.nasa import Nasa
from skyfold.tables import Table, read_table, write_csv
from skyfold.web import UnavailableError

CONNECTIONS = 8
MOST_FAILURES_IN_A_ROW = 16
_MIRRORED_TREE = "tree.json"

_LAYOUTS: dict[str, ListedFrames] = {"ioai": Ioai(), "nasa": Nasa()}


def download(layout: str, folder: Path, storms: int | None, mirror: str | None) -> None:
    """Fetch a public data set, or the files that a folder still lacks."""
    data = DATASETS[layout]
    server = Server(data.address if mirror is None else mirror)
    with closing(server.client), _locked(folder):
        destination = Destination(folder)
        if data.git_tree:
            server.read_hashes(server.address(_MIRRORED_TREE) if mirror else data.git_tree)
        try:
            _Fetch(layout, server, destination).run(storms)
        finally:
            for name, kept in sorted(destination.set_aside.items()):
                print(f"{name} differed from the server's and was replaced; it is kept as {kept}")
    print(f"Data: {data.credit}")
    print(f"Use it in a task with `layout: {layout}` and `data: {folder}`.")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file, not a folder")
    (folder / STATE).mkdir(parents=True, exist_ok=True)
    try:
        with filelock.FileLock(folder / STATE / "lock", timeout=0):
            yield
    except filelock.Timeout:
        raise InputError(f"{folder}: another fetch is writing to this folder") from None


@dataclass
class _Fetch:
    layout: str
    server: Server
    destination: Destination

    def run(self, storms: int | None) -> None:
        plans = [self._plan(split, storms) for split in DATASETS[self.layout].splits]
        failures = self._get_images([name for _, _, rows in plans for name in rows["image"]])
        for split, tables, rows in plans:
            rows = rows[~rows["image"].isin(failures)]
            for table in tables:
                self.destination.store(table.path.name, self._cut(table, rows["id"]))
            print(f"{len(rows):,} {split.name} frame(s) of {rows['storm'].nunique()} storm(s)")
        if failures:
            cause = f"{len(failures)} image(s) did not arrive and are left out of the tables"
            first = next(iter(failures.values()))
            raise InputError(f"{first}. {cause}; run the command again to retry them")

    def _plan(self, split: Split, storms: int | None) -> tuple[Split, list[Table], pd.DataFrame]:
        """The split's tables as served, and the rows that are wanted."""
        tables = [self._get_table(split.listing, _LAYOUTS[self.layout].required)]
        for name in split.companions:
            try:
                tables.append(self._get_table(name, _LAYOUTS[self.layout].required[:1]))
            except UnavailableError as error:
                if not (error.absent and name == DATASETS[self.layout].optional):
                    raise
                print(f"The server has no {name}; the data can be used without it.")
        rows = _LAYOUTS[self.layout].rows(tables[0])
        rows = rows[rows["storm"].isin(rows["storm"].unique()[:storms])]
        return split, tables, rows.assign(image=rows["id"].map(split.image.format))

    def _get_table(self, name: str, required: Sequence[str]) -> Table:
        content, path = self.server.get(name), self.destination.folder / STATE / "served" / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        return read_table(path, required)

    def _cut(self, table: Table, ids: Collection[str]) -> bytes:
        """The table with only these ids; byte for byte as served, if that is all of them."""
        wanted = table.text(_LAYOUTS[self.layout].required[0]).isin(ids)
        if not wanted.all():
            cells = {name: table.text(name, blank_ok=True) for name in table.columns}
            write_csv(pd.DataFrame(cells)[wanted], table.path)
        return table.path.read_bytes()

    def _get_images(self, names: list[str]) -> dict[str, str]:
        """Make each image whole, and give the cause for those that could not be had."""
        failures: dict[str, str] = {}
        in_a_row = 0
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        pool = ThreadPoolExecutor(CONNECTIONS)
        try:
            with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
                results = progress.track(
                    pool.map(self._get_image, names), len(names), description="Fetching"
                )
                for name, failure in zip(names, results, strict=True):
                    in_a_row = in_a_row + 1 if failure and not failure.absent else 0
                    if failure:
                        failures[name] = str(failure)
                    if in_a_row == MOST_FAILURES_IN_A_ROW or len(failures) == len(names):
                        cause = "Stopped, as no image is arriving; run the command again to resume"
                        raise InputError(f"{failure}. {cause}")
        except BaseException:
            self.server.client.interrupt()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
        return failures

    def _get_image(self, name: str) -> UnavailableError | None:
        try:
            if not self.destination.has_whole(name, self.server.hashes.get(name)):
                self.destination.store(name, self.server.get(name))
        except UnavailableError as error:
            return error
        return None
