"""What all layouts of storm images share: knots, categories, their scores and their report."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from skyfold.cyclone.grid import SIDE
from skyfold.cyclone.scale import LOWER_BOUNDS, category
from skyfold.cyclone.units import GREY_KELVIN, KM_PER_PIXEL
from skyfold.layouts.base import Layout
from skyfold.layouts.storm_scores import add_storm_scores
from skyfold.learn.arrays import Array
from skyfold.learn.splits import DAY_SECONDS
from skyfold.report.run import Run, Sections
from skyfold.settings import some

GRID = {"km_per_pixel": KM_PER_PIXEL, "side": SIDE, "grey_kelvin": list(GREY_KELVIN)}
_UNUSUAL_FACTOR = 20


class StormLayout(Layout):
    """Its rows are frames, with a `storm` and a `time`, and its target is the wind."""

    noun, unit, least = "frames", "kt", 0
    refuses_rows = True

    def details(self, predicted: Array) -> dict[str, Array]:
        """The Saffir-Simpson category of each estimate."""
        return {"category": category(predicted[:, 0])}

    def arranged(self, predictions: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
        """Located frames come in time order, with their storms and places."""
        if "name" not in rows:
            return predictions
        where = rows.reindex(columns=["name", "storm", "time", "lat", "lon"]).round(3)
        where["storm"] = rows["storm"].mask(rows["untimed"], "")
        where["time"] = pd.to_datetime(
            rows["time"].where(rows["dated"]).round(), unit="s", utc=True
        )
        kept = predictions.iloc[:, 2:]
        where["wind_speed"] = predictions.iloc[:, :2].select_dtypes("number").iloc[:, 0]
        table = where.rename(columns={"name": "image_id"}).join(kept)
        order = rows.assign(undated=rows["storm"].mask(rows["dated"], ""))
        return table.loc[order.sort_values(["undated", "time", "id"]).index].reset_index(drop=True)

    def route(self, gate: Array, experts: Array) -> Array:
        """The mean of the gate's one column and that of the category that it names."""
        chosen = category(gate) == np.array(list(LOWER_BOUNDS))
        return np.asarray((gate + (experts * chosen).sum(axis=-1, keepdims=True)) / 2)

    def notes_on_history(self, rows: pd.DataFrame, training: pd.DataFrame | None) -> Iterator[str]:
        """On frames that are alone, continued, or at an odd cadence."""
        if untimed := rows["untimed"].sum():
            yield (
                f"{untimed} frame(s) are in no table with a storm and a time, so each was "
                "estimated alone, which is less accurate."
            )
        if training is None:
            return
        if shared := sorted(set(rows["storm"].unique()) & set(training["storm"].unique())):
            yield (
                f"Frames continue the training storm(s) {some(shared)}. A new storm needs a new id."
            )
        if len(rows) > 1 and not rows["dated"].any():
            step, usual = typical_step(rows), typical_step(training)
            if step > _UNUSUAL_FACTOR * usual or usual > _UNUSUAL_FACTOR * step:
                yield (
                    f"Frames are typically {step:,.0f} s apart, against {usual:,.0f} s in "
                    "training. Is relative_time in seconds?"
                )

    def notes_on_youth(self, rows: pd.DataFrame) -> Iterator[str]:
        """On the storms that count as new."""
        ages = rows.reindex(columns=["age"])["age"]
        if new := sorted(rows["storm"][ages.between(0, DAY_SECONDS)].unique()):
            yield (
                f"{some(new)}: counted as new from the first fix or time 0, which lowers weak "
                "estimates for two days. That is wrong only if the storm began earlier."
            )

    def add_scores(self, run: Run) -> None:
        """The scores by category, on first days and while storms weaken."""
        add_storm_scores(run)

    def report_sections(self, run: Run) -> Sections:
        """Intensity curves, categories and the worst frames."""
        from skyfold.report.storm_sections import storm_sections

        return storm_sections(run)


def typical_step(rows: pd.DataFrame) -> float:
    """The time between a storm's frames; NaN if no storm has two."""
    return float(rows.sort_values("time").groupby("storm")["time"].diff().median())
