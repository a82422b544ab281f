"""Charts of a radar's traffic."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skyfold.report.chart import Axis, Chart, TimeAxis
from skyfold.report.selection import sampled
from skyfold.tables import read_table

_RATE = "Tracks per km and hour"
_MOST_HOURS = 2000


def read_traffic(path: Path) -> pd.DataFrame:
    """The lines of a `traffic.csv`."""
    table = read_table(path, ["hour", "class"])
    numbers = {n: table.numbers(n) for n in ("from_m", "tracks", "per_km_hour", "area_km2")}
    hours = pd.to_datetime(table.times("hour"), unit="s")
    return pd.DataFrame({"hour": hours, "class": table.text("class"), **numbers})


def traffic_section(table: pd.DataFrame) -> dict[str, Any]:
    """From the lines of `traffic.csv`: each class through time, and its mean in each band."""
    seen = table.dropna(subset="tracks")
    charts = {}
    for name, own in seen.groupby("class", sort=False):
        rate = own.groupby("hour")["per_km_hour"].sum()
        times = ((rate.index - pd.Timestamp(0, tz=rate.index.tz)).total_seconds()).to_numpy()
        axes = TimeAxis.over(times), Axis.around(_RATE, rate, 0)
        at = sampled(len(rate), _MOST_HOURS)
        charts[name] = Chart(*axes, 200, 150).dots(times[at], rate.iloc[at], "model")
    # Tracks without a height have a band without limits, which comes last.
    means = seen.fillna({"from_m": np.inf}).pivot_table("per_km_hour", "class", "from_m")
    starts = [low for low in means if np.isfinite(low)]
    bands = [f"{low:g} to {high:g} m" for low, high in pairwise(starts)]
    bands += [f"from {low:g} m" for low in starts[-1:]] + ["unknown"] * (np.inf in means)
    means = means.set_axis(bands, axis=1).loc[list(charts)]
    return {"charts": charts, "means": means, "area": seen["area_km2"].iloc[0]}
