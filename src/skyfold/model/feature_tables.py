"""Feature tables in memory: indexed by id, with a set's columns side by side."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from skyfold.config.feature_sets import FEATURE_SETS
from skyfold.context import Context
from skyfold.learn.arrays import Array
from skyfold.model.feature_files import ID, PROBLEM, refuse_shared_columns, write_set

History = tuple[str, pd.DataFrame, pd.DataFrame]
"""The name of the series' column, and the rows and features that came before some others."""


def joined(sets: Mapping[str, pd.DataFrame], ids: Iterable[str]) -> pd.DataFrame:
    """One table of sets whose rows are in the order of `ids`. `attrs["sets"]` has their columns."""
    index = pd.Index(ids, name="id", dtype="str")
    columns = {name: list(part.columns) for name, part in sets.items()}
    refuse_shared_columns(columns)
    parts = [part.set_axis(index) for part in sets.values()]
    table = pd.concat(parts, axis=1) if parts else pd.DataFrame(index=index)
    table.attrs = {"sets": columns}
    return table


def context_features(
    name: str,
    context: Context,
    options: dict[str, Any],
    history: History | None,
) -> pd.DataFrame:
    """A set that looks beyond a single row."""
    rows, features, count = context.rows, context.features, len(context.rows)
    if history and FEATURE_SETS[name].looks_back:
        series, past_rows, past_features = history
        past = past_rows[series].isin(rows[series]) & ~past_rows["id"].isin(rows["id"])
        rows = pd.concat([rows, past_rows[past]], ignore_index=True)
        features = pd.concat([features, past_features[past.to_numpy()]], ignore_index=True)
    features = features.reset_index(drop=True)
    features.attrs = {}
    describe = resolve_name(FEATURE_SETS[name].function)
    found = describe(Context(features, rows, context.weather, context.alone), **options)
    if not isinstance(found, pd.DataFrame) or len(found) != len(rows):
        raise TypeError(f"the feature set '{name}' must give a DataFrame with a row for each row")
    return found.iloc[:count]


def write_features(features: pd.DataFrame, ids: Iterable[str], path: Path) -> None:
    """Write a shard or a whole set."""
    table = pa.Table.from_pandas(features, preserve_index=False)
    write_set(table.add_column(0, ID, pa.array(ids, pa.large_string())), path)


def stream_sets(files: Iterable[Path]) -> Iterator[tuple[slice, pd.DataFrame]]:
    """These sets side by side, a group of rows at a time, each with its place in the table."""
    with ExitStack() as stack:
        sets = {path.stem: stack.enter_context(pq.ParquetFile(path)) for path in files}
        refuse_shared_columns({name: each.schema_arrow.names[1:] for name, each in sets.items()})
        start = 0
        for group in range(next(iter(sets.values())).num_row_groups):
            tables = (each.read_row_group(group).to_pandas() for each in sets.values())
            parts = [table.set_index(table.columns[0]).rename_axis("id") for table in tables]
            yield slice(start, start := start + len(parts[0])), pd.concat(parts, axis=1)


def read_sets(files: Iterable[Path], rows: Array | None = None) -> pd.DataFrame:
    """These sets side by side; with a mask, only those rows."""
    return pd.concat(part if rows is None else part[rows[at]] for at, part in stream_sets(files))


def without_problems(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that have features, numbered anew."""
    return rows[rows[PROBLEM] == ""].reset_index(drop=True) if PROBLEM in rows else rows


def problem_notes(rows: pd.DataFrame, noun: str) -> list[str]:
    """How many of these rows cannot be judged, by cause."""
    counts = rows[PROBLEM][rows[PROBLEM] != ""].value_counts() if PROBLEM in rows else pd.Series()
    causes = ", ".join(f"{cause} ({count})" for cause, count in counts.items())
    return [f"{counts.sum()} of {len(rows)} {noun} cannot be judged: {causes}."] if causes else []


def read_places(path: Path) -> pd.DataFrame:
    """The `id` of each row, and where and when it is."""
    return pd.read_parquet(path).rename(columns={ID: "id"})
