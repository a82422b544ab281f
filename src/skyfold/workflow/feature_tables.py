"""Feature tables: indexed by id, with `attrs["sets"]` naming the columns of each feature set."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from skyfold.context import Context
from skyfold.learn.arrays import Array
from skyfold.learn.encoding import array_columns
from skyfold.workflow.feature_sets import FEATURE_SETS

PLACE = "place"
"""Columns that travel with a shard's features but say where and when its rows are."""

_CELLS_PER_GROUP = 5_000_000


def joined(sets: Mapping[str, pd.DataFrame], ids: Iterable[str]) -> pd.DataFrame:
    """One table of sets whose rows are in the order of `ids`."""
    index = pd.Index(ids, name="id", dtype="str")
    parts, columns, taken = [], {}, set[str]()
    for name, part in sets.items():
        columns[name] = [f"{c} ({name})" if c in taken else c for c in part.columns]
        taken.update(columns[name])
        parts.append(part.set_axis(columns[name], axis=1).set_axis(index))
    table = pd.concat(parts, axis=1) if parts else pd.DataFrame(index=index)
    table.attrs = {"sets": columns}
    return table


def split_sets(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    sets, plain = table.attrs["sets"], table.copy(deep=False)
    plain.attrs = {}
    return {name: plain[columns] for name, columns in sets.items()}


def with_context(
    rows: pd.DataFrame,
    own: dict[str, pd.DataFrame],
    context: Mapping[str, list[str]],
    options: Mapping[str, dict[str, Any]],
    *,
    weather: pd.DataFrame | None = None,
    earlier: tuple[pd.DataFrame, dict[str, pd.DataFrame]] | None = None,
    alone: bool = False,
) -> pd.DataFrame:
    """The whole table of some rows. `earlier` has more frames of their storms, for history."""
    sets = dict(own)
    for name, bases in context.items():
        seen_rows, features = rows, _side_by_side(own, bases, len(rows))
        if earlier and FEATURE_SETS[name].looks_back:
            past = earlier[0]["storm"].isin(rows["storm"]) & ~earlier[0]["id"].isin(rows["id"])
            past_features = _side_by_side(earlier[1], bases, len(past))[past.to_numpy()]
            seen_rows = pd.concat([rows, earlier[0][past]], ignore_index=True)
            features = pd.concat([features, past_features], ignore_index=True)
        describe = resolve_name(FEATURE_SETS[name].function)
        found = describe(Context(features, seen_rows, weather, alone), **options.get(name, {}))
        sets[name] = found.iloc[: len(rows)]
    return joined(sets, rows["id"])


def _side_by_side(own: dict[str, pd.DataFrame], names: list[str], length: int) -> pd.DataFrame:
    index = pd.RangeIndex(length)
    parts = [own[name].set_axis(index) for name in names]
    return pd.concat(parts, axis=1) if parts else pd.DataFrame(index=index)


def write_table(table: pd.DataFrame, path: Path) -> None:
    """A group of rows at a time, so that a large table is never in memory twice."""
    schema = pa.Table.from_pandas(table.iloc[:1]).schema
    schema = schema.with_metadata({**schema.metadata, "PANDAS_ATTRS": json.dumps(table.attrs)})
    plain = table.copy(deep=False)
    plain.attrs = {}
    options = {"compression": "none", "use_dictionary": False, "write_statistics": False}
    with pq.ParquetWriter(path, schema, **options) as writer:
        array_cells = sum(len(plain[name].iloc[0]) // 4 for name in array_columns(plain))
        size = 1 + _CELLS_PER_GROUP // (len(schema) + array_cells)
        for start in range(0, len(table), size):
            writer.write_table(pa.Table.from_pandas(plain[start : start + size], schema))


def table_attrs(path: Path) -> dict[str, dict[str, list[str]]]:
    return dict(json.loads(pq.read_schema(path).metadata[b"PANDAS_ATTRS"]))


def stream_sets(path: Path, sets: Iterable[str]) -> Iterator[tuple[slice, pd.DataFrame]]:
    """The columns of these sets, a group of rows at a time, each with its place in the table."""
    known, start = table_attrs(path)["sets"], 0
    columns = [column for name in dict.fromkeys(sets) for column in known[name]]
    with pq.ParquetFile(path) as file:
        for group in range(file.num_row_groups):
            part = file.read_row_group(group, columns, use_pandas_metadata=True).to_pandas()
            part.attrs = {}
            yield slice(start, start := start + len(part)), part


def read_sets(path: Path, sets: Iterable[str], rows: Array | None = None) -> pd.DataFrame:
    parts = stream_sets(path, sets)
    return pd.concat(part if rows is None else part[rows[at]] for at, part in parts)
