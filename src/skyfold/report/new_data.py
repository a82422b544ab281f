"""The figures of the page that draws a model's predictions of new data."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.learn.arrays import Array
from skyfold.radar import earth
from skyfold.radar.policy import Policy
from skyfold.radar.site_files import read_turbines
from skyfold.radar.traffic import count_traffic
from skyfold.report.chart import Axis, Chart
from skyfold.report.curtailment import new_actions
from skyfold.report.selection import sampled
from skyfold.report.traffic import traffic_section

MOST_CLASSES = 12
_MOST_LINES = 300
_BINS = 30


def class_counts(probabilities: pd.DataFrame) -> pd.DataFrame:
    """By class, the commonest first: the rows where it is `likeliest`, and those `expected`."""
    likeliest = np.bincount(probabilities.to_numpy().argmax(axis=1), None, probabilities.shape[1])
    counts = pd.DataFrame({"expected": probabilities.sum(), "likeliest": likeliest})
    return counts.sort_values("expected", ascending=False, kind="stable")


def number_summary(rows: pd.DataFrame) -> dict[str, Any]:
    """How the `estimate` is spread, and the usual width from `lower` to `upper`."""
    values = rows["estimate"].dropna()
    counts, edges = np.histogram(values, _BINS)
    x, y = edges.repeat(2)[1:-1], counts.repeat(2)
    chart = Chart(Axis.around("Prediction", edges), Axis("Rows", 0, 1.05 * max(y.max(), 1)), 440)
    return {
        "chart": chart.band(x, 0 * y, y, "model").line(x, y, "model"),
        "range": values.quantile([0, 0.5, 1]).tolist(),
        "width": (rows["upper"] - rows["lower"]).median(),
    }


def track_figures(
    flown: pd.DataFrame,
    probabilities: pd.DataFrame,
    bands_m: Sequence[float],
    policy: Policy | None,
) -> dict[str, Any]:
    """Maps of the commonest classes, any actions, and the traffic or why it cannot be counted."""
    names = class_counts(probabilities).index[:MOST_CLASSES]
    turbines = read_turbines(Path(policy.turbines)) if policy and policy.turbines else None
    found = _maps(flown, probabilities.idxmax(axis=1), names, turbines)
    if policy:
        found["actions"] = new_actions(flown, probabilities, policy)
    try:
        traffic = count_traffic(flown, probabilities[names], bands_m, None)
    except InputError as error:
        # Its advice is about a config, and there is none here.
        return found | {"traffic": None, "why": str(error).removeprefix("traffic: ").split(";")[0]}
    return found | {"traffic": traffic_section(traffic)}


def _maps(
    flown: pd.DataFrame, likeliest: pd.Series, names: pd.Index, turbines: pd.DataFrame | None
) -> dict[str, Any]:
    lons, lats = (flown[[f"first_{axis}", f"last_{axis}"]].to_numpy() for axis in ("lon", "lat"))
    lon = lons[0, 0] + np.median(earth.wrap(lons - lons[0, 0]))
    lat = np.median(lats)

    def km(lons: Array, lats: Array) -> Array:
        east = earth.wrap(lons - lon) * earth.metres_per_degree_east(lat)
        return np.stack([east, (lats - lat) * earth.METRES_PER_DEGREE]) / 1000

    east, north = km(lons, lats)
    reach = 1.05 * max(np.abs(east).max(), np.abs(north).max(), 0.1)
    masts = np.zeros((2, 0)) if turbines is None else km(*turbines[["lon", "lat"]].to_numpy().T)
    masts = masts[:, np.abs(masts).max(axis=0) < reach]
    maps = []
    for name in names:
        if len(own := np.flatnonzero(likeliest == name)):
            at = own[sampled(len(own), _MOST_LINES)]
            chart = Chart(Axis("km east", -reach, reach), Axis("km north", -reach, reach), 240, 240)
            for each in at:
                chart.line(east[each], north[each], "model")
            chart.dots(east[at, 1], north[at, 1], "label faint")
            if masts.size:
                chart.dots(masts[0], masts[1], "turbine")
            maps.append((name, len(own), len(at), chart))
    return {"maps": maps, "middle": (lat, earth.wrap(lon)), "turbines": masts.shape[1]}
