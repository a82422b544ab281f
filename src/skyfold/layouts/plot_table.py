"""Tables with one row per radar plot, held as arrays of numbers in the order of the files."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from skyfold.errors import InputError
from skyfold.layouts.labels import names_or_blanks
from skyfold.radar.readings import without_codes
from skyfold.radar.tracks import refuse_square_metres
from skyfold.tables import Table, iter_table

CHUNK_PLOTS = 250_000
TEXT = ("track", "label", "group", "size")
LIMITS = {"lon": 180.0, "lat": 90.0, "altitude": 100_000.0, "rcs": 1_000.0, "airspeed": np.inf}
"""The largest possible magnitude of each number."""


@dataclass
class PlotTable:
    """Columns by their role. Text is a position among its role's sorted `words`, or -1 if blank."""

    paths: Sequence[Path]
    required: list[str]
    forms: dict[str, str]
    """The order of day and month, to settle what a file leaves open; see `Table.forms`."""
    columns: dict[str, NDArray[Any]] = field(default_factory=dict)
    words: dict[str, pa.Array] = field(default_factory=dict)

    def chunks(self) -> Iterator[Table]:
        """The rows of all the files."""
        for path in self.paths:
            for table in iter_table(path, self.required, CHUNK_PLOTS):
                table.assume(self.forms)
                yield table

    def text(self, role: str, codes: NDArray[Any]) -> pd.Series:
        """The words that these codes stand for."""
        return pd.Series(self.words[role].take(pa.array(codes, mask=codes < 0)), dtype="str")

    def error(self, plot: int, cause: str) -> InputError:
        """An error at a plot's line, which is looked up anew so that no lines need be kept."""
        track = self.words["track"][int(self.columns["track"][plot])]
        for table in self.chunks():
            if plot < len(table):
                break
            plot -= len(table)
        return table.error(plot, f"track {track}: {cause}")


def read_plot_table(
    paths: Sequence[Path],
    required: Mapping[str, str],
    optional: Mapping[str, str],
    forms: dict[str, str] | None = None,
) -> PlotTable:
    """Both mappings give the header of each role. An `optional` column that is blank is absent.

    Without the `forms` of training, this table's own are found.
    """
    assert len(paths) == 1 or not optional
    plots = PlotTable(paths, list(required.values()), forms or {})
    parts: dict[str, list[Any]] = defaultdict(list)

    def convert(table: Table) -> None:
        if forms is None and not parts:
            plots.forms = table.forms([], [required["time"]])
        for role, header in {**required, **optional}.items():
            if table.has(header):
                parts[role].append(_column(table, role, header))

    # A second thread converts one chunk while the next is read.
    with ThreadPoolExecutor(1) as pool:
        last: Future[None] = pool.submit(lambda: None)
        for table in plots.chunks():
            last.result()
            last = pool.submit(convert, table)
        last.result()
    for role in list(parts):
        if role in TEXT:
            plots.columns[role], plots.words[role] = _sorted_codes(parts.pop(role))
        else:
            plots.columns[role] = np.concatenate(parts.pop(role))
        values = plots.columns[role]
        if role in optional and (values < 0 if role in TEXT else np.isnan(values)).all():
            del plots.columns[role]
    if "rcs" in plots.columns:
        refuse_square_metres(plots.columns["rcs"], paths[0])
    pa.default_memory_pool().release_unused()
    return plots


def _column(table: Table, role: str, header: str) -> Any:
    if role == "time":
        return table.times(header)
    if role in TEXT:
        words = table.text(header) if role == "track" else names_or_blanks(table, header)
        text = pa.array(words, pa.large_string())
        return pa.chunked_array(text).dictionary_encode().combine_chunks()
    values, limit = table.numbers(header, blank_ok=role not in ("lon", "lat")), LIMITS[role]
    if role not in ("lon", "lat"):
        values = without_codes(values, role)
    hint = "; positions must be WGS 84 degrees" * (role in ("lon", "lat"))
    table.refuse(
        np.abs(values) > limit,
        lambda i: f"column '{header}' holds {values[i]:g}, which is beyond ±{limit:g}{hint}",
    )
    return values


def _sorted_codes(chunks: list[pa.DictionaryArray]) -> tuple[NDArray[np.int32], pa.Array]:
    """Sorted, so that nothing depends on the order of the rows."""
    text = pa.chunked_array(chunks).combine_chunks()
    order = pc.sort_indices(text.dictionary).to_numpy()
    ranks = np.append(np.argsort(order), -1).astype(np.int32)
    return ranks[text.indices.fill_null(-1).to_numpy()], text.dictionary.take(order)
