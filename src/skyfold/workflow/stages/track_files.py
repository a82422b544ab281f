"""Tracks for the optional stages, from a user's file or from a task's shards."""

from pathlib import Path

import pandas as pd

from skyfold.radar.exposure import measure_exposure
from skyfold.radar.policy import Policy
from skyfold.radar.tracks import Tracks
from skyfold.tables import read_table
from skyfold.workflow.arrow_files import read_arrow
from skyfold.workflow.layouts.staging import refuse_duplicates
from skyfold.workflow.layouts.tracks import REQUIRED, raw_tracks
from skyfold.workflow.stages.decode_tracks import decoded


def read_tracks(path: str | Path) -> Tracks:
    """The tracks of a file in the `aicup` layout."""
    return decoded(read_raw_tracks(Path(path)), path)


def read_raw_tracks(path: Path) -> pd.DataFrame:
    raw = raw_tracks(read_table(path, REQUIRED))
    refuse_duplicates(raw["id"], raw["line"].to_numpy(), path)
    return raw


def exposure_of(shards: list[Path], policy: Policy) -> pd.DataFrame:
    """From shards of points."""
    return pd.concat(measure_exposure(Tracks.from_arrow(read_arrow(s)), policy) for s in shards)


def as_timestamps(seconds: pd.Series) -> pd.Series:
    return pd.to_datetime((seconds * 1000).round(), unit="ms")
