"""Shards to one table, with the features that look beyond a single row."""

from pkgutil import resolve_name
from typing import Any

import pandas as pd
import pyarrow as pa

from skyfold.context import Context
from skyfold.workflow.feature_sets import MISSING_HOURS
from skyfold.workflow.feature_tables import PLACE, split_sets, with_context, write_table
from skyfold.workflow.runner import Work


def join_features(work: Work) -> None:
    rows, own = _own_features(work.inputs["own"])
    # Arrow would otherwise keep the shards' memory for itself.
    pa.default_memory_pool().release_unused()
    weather = work.inputs["weather"] and pd.read_parquet(work.inputs["weather"])
    table = with_context(
        rows,
        own,
        work.settings["context"],
        work.settings["options"],
        weather=weather,
        earlier=work.inputs["earlier"] and _own_features(work.inputs["earlier"]),
        alone=work.settings["alone"],
    )
    if weather is not None:
        table.attrs["missing_hours"] = resolve_name(MISSING_HOURS)(Context(table, rows, weather))
    write_table(table, work.outputs[0])
    rows.to_parquet(work.outputs[1])


def _own_features(files: dict[str, Any]) -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
    rows = pd.read_parquet(files["rows"])
    own: dict[str, pd.DataFrame] = {}
    for shards in files["shards"]:
        table = pd.concat(map(pd.read_parquet, shards))
        own |= split_sets(table.reindex(pd.Index(rows["id"])))
    if PLACE in own:
        rows = rows.assign(**own.pop(PLACE).reset_index(drop=True))
    return rows, own
