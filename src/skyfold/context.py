"""What a feature set sees when it looks beyond a single row."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Context:
    """The label-free surroundings of some rows. Both tables share one RangeIndex."""

    features: pd.DataFrame
    """The rows' own features: float32 columns, and text columns for categories."""

    rows: pd.DataFrame
    """`id` and, where known: `storm`, `time` (seconds; since 1970 UTC for dates), `lon`, `lat`."""

    weather: pd.DataFrame | None = None
    """Hourly weather, where the task has a source for it."""

    alone: bool = False
    """Treat each row as if no other existed: a lone frame, or a track without a flock."""
