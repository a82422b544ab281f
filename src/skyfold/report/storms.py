"""Winds through each storm's life, their categories, and the frames most worth a look.

`frames` has the columns `id`, `storm`, `time`, `y` (NaN without a label), `wind`, `lower`, `upper`.
"""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np
import pandas as pd

from skyfold.cyclone.scale import LOWER_BOUNDS, category
from skyfold.learn.arrays import Array
from skyfold.learn.confusion import Confusion, confusion
from skyfold.learn.metrics import headline_score
from skyfold.learn.splits import DAY_SECONDS
from skyfold.report.chart import Axis, Chart
from skyfold.report.selection import spaced
from skyfold.report.support import FEW_UNITS, counted

MOST_STORMS = 12
CASES = 3
_FIRST_DATE = 1e8
"""Times below this many seconds (1973) count from a storm's start, and are no dates."""


@dataclass(frozen=True)
class Intensity:
    """One storm's winds through time."""

    storm: str
    frames: int
    rmse: float
    """NaN without labels."""
    chart: Chart


def intensity_curves(frames: pd.DataFrame, cases: pd.DataFrame | None = None) -> list[Intensity]:
    """From the largest error down. Of many storms: the worst, those of `cases`, and a spread."""
    storms = frames.sort_values("time", kind="stable").groupby("storm")
    errors = _storm_errors(frames)
    cases = frames[:0].assign(mark="") if cases is None else cases
    shown = errors.index.isin(cases["storm"]) | (np.arange(len(errors)) < CASES)
    others = np.flatnonzero(~shown)
    shown[others[::-1][spaced(len(others), max(MOST_STORMS - int(shown.sum()), 0))]] = True
    winds = Axis("Wind (kt)", 0, 1.03 * max(frames[["y", "upper"]].max().max(), 1))
    width = {1: 940, 2: 440}.get(len(errors), 280)
    curves = []
    for name, rmse in errors[shown].items():
        chart = _curve(storm := storms.get_group(name), winds, width)
        for case in cases[cases["storm"] == name].itertuples():
            chart.marks.append((case.day, max(case.wind, 0), case.mark))
        curves.append(Intensity(name, len(storm), rmse, chart))
    return curves


def category_confusion(frames: pd.DataFrame) -> Confusion:
    """True against estimated Saffir-Simpson categories."""
    true, called = (category_numbers(frames[name]) for name in ("y", "wind"))
    return confusion(true, called, list(LOWER_BOUNDS))


def category_numbers(winds: pd.Series) -> Array:
    """The place of each wind's category on the scale."""
    return np.asarray(pd.Index(list(LOWER_BOUNDS)).get_indexer(category(winds)))


def strength_cautions(reached: list[int]) -> list[str]:
    """On the strongest categories, if too few storms reach them. `reached` counts those of each."""
    strongest = list(zip(LOWER_BOUNDS.items(), reached, strict=True))[::-1]
    rare = list(takewhile(lambda each: each[1] < FEW_UNITS, strongest))
    # Where all categories are so rare, the interval's warning has said it.
    if not 0 < len(rare) < len(strongest):
        return []
    (name, least), count = rare[-1]
    storms = f"Only {counted(count, 'storm')}" if count else "No storm"
    return [
        f"{storms} of the training data had winds of category {name} (from {least} kt), "
        "so little is known of the errors at that strength and above."
    ]


def extreme_cases(frames: pd.DataFrame, units: pd.Series) -> dict[str, pd.DataFrame]:
    """The worst and the best labelled frames, each with its `day` of the storm and its `date`."""
    start = frames.groupby("storm")["time"].transform("min")
    dates = pd.to_datetime(frames["time"].where(start > _FIRST_DATE), unit="s")
    timed = frames.assign(day=(frames["time"] - start) / DAY_SECONDS, date=dates)
    known = timed.dropna(subset="y")
    ranked = known.iloc[np.argsort((known["wind"] - known["y"]).abs(), kind="stable")]
    half, falling = len(ranked) // 2, ranked[::-1]

    # Neighbours look alike, so each unit gives one in turn.
    def first(part: pd.DataFrame) -> pd.DataFrame:
        turns = part.groupby(units[part.index], dropna=False).cumcount()
        return part.iloc[np.argsort(turns, kind="stable")[:CASES]]

    # A storm that is wrong throughout need not have one of the largest errors.
    of_worst_storms = falling["storm"].isin(_storm_errors(known).index[:CASES])
    largest = falling.index.isin(first(ranked[half:][::-1]).index)
    worst = falling[largest | (of_worst_storms & ~falling["storm"].duplicated())]
    return {"Worst": worst, "Best": first(ranked[:half].drop(worst.index, errors="ignore"))}


def _storm_errors(frames: pd.DataFrame) -> pd.Series:
    errors = {name: _rmse(storm) for name, storm in frames.groupby("storm")}
    return pd.Series(errors, dtype=float).sort_values(ascending=False, kind="stable")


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
