"""Winds through each storm's life, their categories, and the frames most worth a look.

`frames` has the columns `id`, `storm`, `time`, `y` (NaN without a label), `wind`, `lower`, `upper`.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from skyfold.cyclone.scale import LOWER_BOUNDS, category
from skyfold.learn.confusion import Confusion, confusion
from skyfold.learn.metrics import headline_score
from skyfold.learn.splits import DAY_SECONDS
from skyfold.report.chart import Axis, Chart
from skyfold.report.selection import spaced

MOST_STORMS = 12
CASES = 3


@dataclass(frozen=True)
class Intensity:
    """One storm's winds through time."""

    storm: str
    frames: int
    rmse: float
    """NaN without labels."""
    chart: Chart


def intensity_curves(frames: pd.DataFrame) -> list[Intensity]:
    """From the smallest error to the largest, at even steps if there are many storms."""
    storms = frames.sort_values("time", kind="stable").groupby("storm")
    errors = pd.Series({name: _rmse(storm) for name, storm in storms}).sort_values(kind="stable")
    winds = Axis("Wind (kt)", 0, 1.03 * max(frames[["y", "upper"]].max().max(), 1))
    width = {1: 940, 2: 440}.get(len(errors), 280)
    return [
        Intensity(name, len(storm := storms.get_group(name)), rmse, _curve(storm, winds, width))
        for name, rmse in errors.iloc[spaced(len(errors), MOST_STORMS)].items()
    ]


def category_confusion(frames: pd.DataFrame) -> Confusion:
    """True against estimated Saffir-Simpson categories."""
    names = list(LOWER_BOUNDS)
    true, called = (pd.Index(names).get_indexer(category(frames[k])) for k in ("y", "wind"))
    return confusion(true, called, names)


def extreme_cases(frames: pd.DataFrame, units: pd.Series) -> dict[str, pd.DataFrame]:
    """The worst and the best frames. Neighbours look alike, so each unit gives one in turn."""
    ranked = frames.iloc[np.argsort((frames["wind"] - frames["y"]).abs(), kind="stable")]
    half = len(ranked) // 2

    def first(part: pd.DataFrame) -> pd.DataFrame:
        return part.iloc[np.argsort(part.groupby(units).cumcount(), kind="stable")[:CASES]]

    return {"Worst": first(ranked[half:][::-1]), "Best": first(ranked[:half])}


def _rmse(storm: pd.DataFrame) -> float:
    known = storm.dropna(subset="y")
    if known.empty:
        return np.nan
    return headline_score(known["y"].to_numpy(), known[["wind"]].to_numpy(), "rmse")


def _curve(storm: pd.DataFrame, winds: Axis, width: int) -> Chart:
    days = (storm["time"] - storm["time"].min()).to_numpy() / DAY_SECONDS
    chart = Chart(Axis.around("Days since the first frame", days), winds, width, 160 + width // 16)
    chart.band(days, storm["lower"].to_numpy().clip(0), storm["upper"].to_numpy(), "model")
    return chart.line(days, storm["wind"].clip(0), "model").line(days, storm["y"], "label")
