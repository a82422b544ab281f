"""Everything between the models and the final prediction, fitted on held-out predictions.

A *head* holds a calibrator per model, the blend, a calibrator for the blend and, for numbers,
the intervals. The head that scores a fold is fitted, in all its parts, without that fold.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array, State
from skyfold.learn.blending import apply_blend
from skyfold.learn.calibration import adapt_to_days, calibrate, fit_calibrator
from skyfold.learn.intervals import bounds
from skyfold.learn.splits import DAY_SECONDS


@dataclass(frozen=True)
class Scene:
    """Where and when some rows are, for the steps that let predictions inform each other.

    All its rows must be predicted without the labels of any of them: one fold, or new data.
    """

    rows: pd.DataFrame
    consensus: Callable[[Array, pd.DataFrame], Array] | None = None

    def take(self, chosen: Array) -> "Scene":
        return Scene(self.rows[chosen].reset_index(drop=True), self.consensus)

    def pooled(self, predicted: Array) -> Array:
        return self.consensus(predicted, self.rows) if self.consensus else predicted


@dataclass(frozen=True)
class HeldOut:
    """Out-of-fold predictions, as (models, rows, outputs), under one scheme."""

    predicted: Array
    lone: Array
    """The same, with each row stripped of its history or flock."""
    y: Array
    folds: Array
    classify: bool

    def training_sides(self) -> Iterator[Array]:
        """The rows outside each fold in turn, and last all rows, for the shipped model."""
        for fold in range(self.folds.max() + 2):
            yield self.folds != fold


def fit_calibrators(method: str, held_out: HeldOut) -> list[list[State]]:
    """A calibrator per model for each of `training_sides`."""
    return [
        [
            fit_calibrator(method, model[side], held_out.y[side], held_out.folds[side])
            for model in held_out.predicted
        ]
        for side in held_out.training_sides()
    ]


def calibrated(calibrators: list[State], predicted: Array) -> Array:
    return np.stack([calibrate(*pair) for pair in zip(calibrators, predicted, strict=True)])


def apply_head(head: State, predicted: Array, scene: Scene | None = None) -> Array:
    """Without a scene, each row is on its own."""
    inputs = calibrated(head["calibrators"], predicted)
    blended = apply_blend(head["blend"], inputs, head["classify"])
    if scene is None:
        return calibrate(head["calibrator"], blended)
    final = calibrate(head["calibrator"], scene.pooled(blended))
    if head["usual_mix"]:
        days = scene.rows["time"].to_numpy() // DAY_SECONDS
        final = adapt_to_days(final, np.array(head["usual_mix"]), days)
    return running_median(final, scene.rows, head["smooth"])


def head_bounds(head: State, predicted: Array, alone: Array) -> Array:
    """Rows without context get the wider interval that such rows need."""
    lone, usual = (bounds(head[name], predicted[:, 0]) for name in ("lone_interval", "interval"))
    return np.where(alone[:, None], lone, usual)


def running_median(predicted: Array, rows: pd.DataFrame, window: int) -> Array:
    """The median over `window` rows centred on each, within a storm and in order of time."""
    if window == 1:
        return predicted
    series = pd.DataFrame(
        {"value": predicted[:, 0], **{k: rows[k].array for k in ("storm", "time")}}
    )
    by_storm = series.sort_values("time", kind="stable").groupby("storm")["value"]
    smooth = by_storm.rolling(window, center=True, min_periods=1).median()
    return np.asarray(smooth.droplevel(0).sort_index())[:, None]
