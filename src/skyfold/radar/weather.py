"""One hourly weather table from the files of both sources."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.radar import knmi as knmi_files
from skyfold.radar.open_meteo_files import read_open_meteo
from skyfold.radar.weather_columns import KNMI_PREFIX, OPEN_METEO


def read_weather(knmi: Sequence[Path], open_meteo: Sequence[Path]) -> pd.DataFrame:
    """`time` and all columns of each source that has files; see `weather_columns`."""
    names = [*OPEN_METEO] if open_meteo else []
    names += [KNMI_PREFIX + name for name, _, _ in knmi_files.COLUMNS.values()] if knmi else []
    parts = [*map(knmi_files.read_knmi, knmi), *map(read_open_meteo, open_meteo)]
    return combine_weather([pd.DataFrame(columns=["time", *names], dtype=np.float64), *parts])


def combine_weather(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """One row per hour. Where tables overlap, the first that has a value gives it."""
    return pd.concat(tables).groupby("time", as_index=False).first()
