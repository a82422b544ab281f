"""Everything between the models and the final prediction, fitted on held-out predictions.

An ensemble holds a calibrator per model, the blend, a calibrator for the blend and, for numbers,
the intervals. The one that scores a fold is fitted, in all its parts, without that fold.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array, State
from skyfold.learn.blending import apply_blend
from skyfold.learn.calibration import adapt_to_days, calibrate, fit_calibrator
from skyfold.learn.intervals import bounds
from skyfold.learn.scenes import adapt_to_scenes, scene_mix, without_misleading_contrasts
from skyfold.learn.splits import training_side
from skyfold.learn.youth import corrected, youth_of
from skyfold.places import site_days
from skyfold.wording import OF_NUMBERS

_RISE_SECONDS = 6 * 3600


@dataclass(frozen=True)
class RowContext:
    """Where and when some rows are, for the steps that let predictions inform each other.

    All its rows must be predicted without the labels of any of them: one fold, or new data.
    """

    rows: pd.DataFrame
    consensus: Callable[[Array, pd.DataFrame], Array] | None = None
    series: str | None = None
    scene_sums: Callable[[Array, pd.DataFrame], Array] | None = None

    def take(self, chosen: Array) -> "RowContext":
        """The context of these rows alone."""
        return replace(self, rows=self.rows[chosen].reset_index(drop=True))

    def youth(self, settings: State, predicted: Array) -> Array:
        """How far each row counts as the start of its series."""
        return youth_of(settings, predicted[:, 0], self.rows, self.series)

    def is_young(self, settings: State | None, predicted: Array) -> Array:
        """Which rows are in the first half of youth, where errors have another size."""
        if not settings or "age" not in self.rows:
            return np.zeros(len(self.rows), bool)
        early = self.rows["age"].to_numpy() <= settings["hours"] * 3600 / 2
        return np.asarray(early & (self.youth(settings, predicted) > 0))

    def rise(self, predicted: Array) -> Array | None:
        """How much each estimate has grown in the last hours of its series, if it has."""
        if not self.series:
            return None
        values, times, rise = (
            predicted[:, 0],
            self.rows["time"].to_numpy(),
            np.zeros(len(predicted)),
        )
        for at in self.rows.groupby(self.series).indices.values():
            at = at[np.argsort(times[at], kind="stable")]
            rise[at] = values[at] - np.interp(times[at] - _RISE_SECONDS, times[at], values[at])
        return rise.clip(0)

    def pooled(self, predicted: Array) -> Array:
        """The predictions after any consensus of neighbours."""
        return self.consensus(predicted, self.rows) if self.consensus else predicted

    def around(self, values: Array) -> Array:
        """For each row, the weighted sum over the other rows of its scene."""
        return self.scene_sums(values, self.rows) if self.scene_sums else np.zeros(values.shape)


@dataclass(frozen=True)
class HeldOut:
    """Out-of-fold predictions, as (models, rows, outputs), under one scheme."""

    predicted: Array
    lone: Array
    """The same, with each row stripped of its history or neighbours."""
    y: Array
    folds: Array
    metric: str
    labelled: Array | bool = True
    """The other rows are predicted, and inform their neighbours, but nothing is fitted on them."""
    weight: Array | None = None
    scheme: str = ""

    @property
    def classify(self) -> bool:
        """Whether the outputs are classes."""
        return self.metric not in OF_NUMBERS

    def training_sides(self) -> Iterator[Array]:
        """The labelled rows outside each fold in turn, and last all, for the shipped model."""
        for fold in range(self.folds.max() + 2):
            yield training_side(self.scheme, self.folds, fold) & self.labelled


def fit_calibrators(method: str, held_out: HeldOut) -> list[list[State]]:
    """A calibrator per model for each of `training_sides`."""
    return [
        [
            fit_calibrator(method, model[side], held_out.y[side], held_out.folds[side])
            if method != "none"
            else {"method": method}
            for model in held_out.predicted
        ]
        for side in held_out.training_sides()
    ]


def calibrated(calibrators: list[State], predicted: Iterable[Array]) -> Array:
    """Each model's predictions after its own calibrator."""
    return np.stack([calibrate(*pair) for pair in zip(calibrators, predicted, strict=True)])


def apply_ensemble(ensemble: State, predicted: Array, context: RowContext | None = None) -> Array:
    """Without a context, each row is on its own."""
    inputs = calibrated(ensemble["calibrators"], predicted)
    blended = apply_blend(ensemble["blend"], inputs, ensemble["classify"])
    if context and (scenes := ensemble.get("scenes")):
        own, usual = apply_blend(scenes["blend"], inputs, True), np.array(scenes["usual_mix"])
        mix = scene_mix(calibrate(ensemble["calibrator"], own), usual, context.around)
        blended = without_misleading_contrasts(blended, own, mix, usual)
    final = calibrate(ensemble["calibrator"], context.pooled(blended) if context else blended)
    if young := ensemble.get("youth"):
        youth = context.youth(young, final) if context else np.zeros(len(final))
        final = corrected(young, final[:, 0], youth)[:, None]
    if context is None:
        return final
    if ensemble["usual_mix"]:
        usual = np.array(ensemble["usual_mix"])
        final = adapt_to_days(final, usual, site_days(context.rows))
        if ensemble.get("scenes"):
            final = adapt_to_scenes(final, usual, context.around)
    return running_median(final, context.rows, context.series, ensemble["smooth"])


def ensemble_bounds(ensemble: State, predicted: Array, alone: Array, context: RowContext) -> Array:
    """Rows without history or neighbours get the wider interval that such rows need."""
    young = context.is_young(ensemble.get("youth"), predicted)
    usual = bounds(ensemble["interval"], predicted[:, 0], young, context.rise(predicted))
    lone = bounds(ensemble["lone_interval"], predicted[:, 0], np.zeros(len(alone), bool))
    return np.where((alone & ~young)[:, None], lone, usual)


def running_median(predicted: Array, rows: pd.DataFrame, series: str | None, window: int) -> Array:
    """The median over `window` rows centred on each, within a series and in order of time."""
    if window == 1 or not series:
        return predicted
    values = rows[[series, "time"]].reset_index(drop=True).assign(value=predicted[:, 0])
    by_series = values.sort_values("time", kind="stable").groupby(series)["value"]
    smooth = by_series.rolling(window, center=True, min_periods=1).median()
    return np.asarray(smooth.droplevel(0).sort_index())[:, None]
