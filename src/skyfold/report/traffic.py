"""Charts of a radar's traffic."""

from pathlib import Path
from typing import Any

import pandas as pd

from skyfold.report.chart import Axis, Chart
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
    start = seen["hour"].min().floor("D")
    charts = {}
    for name, own in seen.groupby("class", sort=False):
        rate = own.groupby("hour")["per_km_hour"].sum()
        days = (rate.index - start) / pd.Timedelta(days=1)
        axes = Axis.around(f"Days from {start:%Y-%m-%d}", days), Axis.around(_RATE, rate, 0)
        at = sampled(len(rate), _MOST_HOURS)
        charts[name] = Chart(*axes, 200, 150).dots(days[at], rate.iloc[at], "model")
    means = seen.pivot_table("per_km_hour", "class", "from_m", sort=False)
    return {"charts": charts, "means": means, "area": seen["area_km2"].iloc[0]}
