"""Writing feature sets to Parquet. It needs no pandas, which takes longer to import than to copy.

The first column of a shard or a set holds the ids. All sets of a table have the same rows in the
same groups, so that they can be read side by side, a group at a time.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from skyfold.errors import InputError

ID = "(id)"
PROBLEM = "problem"
"""The column that says why a row cannot be judged; it is empty for all others."""
GROUP_ROWS = 8192
_PLAIN = {"compression": "none", "use_dictionary": False, "write_statistics": False}


def write_set(table: pa.Table, path: Path) -> None:
    """Write a shard or a whole set, whose first column holds the ids."""
    table = table.rename_columns([ID, *table.column_names[1:]]).replace_schema_metadata()
    pq.write_table(table, path, row_group_size=GROUP_ROWS, **_PLAIN)


def gathered(shards: Sequence[Path], rows: Path) -> pa.Table:
    """The shards of one set as one table, in the order of the ids in `rows`."""
    tables = (pq.ParquetFile(shard).read() for shard in shards)
    table = pa.concat_tables(each for each in tables if len(each))
    ids = pq.ParquetFile(rows).read().column(0)
    order = pc.index_in(ids, table.column(0).combine_chunks())
    if order.null_count:
        raise InputError(f"{shards[0]}: its shards lack the id '{ids.filter(order.is_null())[0]}'")
    return table.take(order)


def located(rows: Path, shards: Sequence[Path]) -> pa.Table:
    """The staged rows, with what decoding their shards has found out about each."""
    table = pq.ParquetFile(rows).read()
    columns = dict(zip(table.column_names, table.columns, strict=True))
    if shards:
        found = gathered(shards, rows)
        columns |= zip(found.column_names[1:], found.columns[1:], strict=True)
    return pa.Table.from_arrays(list(columns.values()), list(columns))


def usable(rows: pa.Table, file: str) -> pa.Table:
    """The rows without a problem."""
    if PROBLEM not in rows.column_names:
        return rows
    kept = rows.filter(pc.invert(pc.binary_length(rows[PROBLEM]).cast(pa.bool_())))
    if not len(kept):
        first = f"{rows.column(0)[0]}: {rows[PROBLEM][0]}"
        raise InputError(f"{file}: none of its rows can be judged, such as {first}")
    return kept.drop_columns(PROBLEM)


def giving_way(columns: Iterable[str], name: str, reserved: Iterable[str]) -> list[str]:
    """A set's columns, of which those with a reserved name become `column (set)`."""
    taken = set(reserved)
    return [f"{column} ({name})" if column in taken else column for column in columns]


def refuse_shared_columns(columns: Mapping[str, Sequence[str]]) -> None:
    """A model finds its features by name, so no two sets may have the same."""
    owners: dict[str, str] = {}
    for name, own in columns.items():
        for column in own:
            if owners.setdefault(column, name) != name:
                cause = f"both have a column '{column}'; rename it in one"
                raise InputError(f"the feature sets '{owners[column]}' and '{name}' {cause}")


def join_sets(files: Mapping[str, Path], path: Path) -> None:
    """Write sets side by side. pandas reads the ids as the index, and `attrs["sets"]`."""
    with ExitStack() as stack:
        sets = [stack.enter_context(pq.ParquetFile(file)) for file in files.values()]
        columns = {n: each.schema_arrow.names[1:] for n, each in zip(files, sets, strict=True)}
        refuse_shared_columns(columns)
        index = ID if any("id" in own for own in columns.values()) else "id"
        fields = [field for each in sets for field in list(each.schema_arrow)[1:]]
        described = {"name": "id", "field_name": index, "pandas_type": "unicode", "metadata": None}
        for_pandas = {"index_columns": [index], "columns": [{**described, "numpy_type": "str"}]}
        schema = pa.schema(
            [*fields, (index, pa.large_string())],
            {"pandas": json.dumps(for_pandas), "PANDAS_ATTRS": json.dumps({"sets": columns})},
        )
        writer = stack.enter_context(pq.ParquetWriter(path, schema, **_PLAIN))
        for group in range(sets[0].num_row_groups):
            parts = [each.read_row_group(group).columns for each in sets]
            arrays = [*(column for part in parts for column in part[1:]), parts[0][0]]
            writer.write_table(pa.Table.from_arrays(arrays, schema=schema))
