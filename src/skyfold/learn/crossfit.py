"""Held-out predictions of the whole ensemble: each fold is scored by a head that never saw it."""

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array, State
from skyfold.learn.blending import apply_blend, fit_blend
from skyfold.learn.calibration import fit_calibrator
from skyfold.learn.intervals import bounds, fit_interval
from skyfold.learn.stacking import HeldOut, apply_head, calibrated, running_median


def cross_fit(
    held_out: HeldOut, calibrators: list[list[State]], settings: State, rows: pd.DataFrame
) -> tuple[State, dict[str, Array]]:
    """The head to ship, and each row's held-out predictions.

    `settings` has the blend's `method`, its `calibration`, its `members` and `smooth`.
    """
    *heads, shipped = (
        _fit_head(held_out, side, own, settings)
        for side, own in zip(held_out.training_sides(), calibrators, strict=True)
    )
    members, parts = settings["members"], []
    for fold, head in enumerate(heads):
        at = held_out.folds == fold
        ensemble = apply_head(head, held_out.predicted[members][:, at])
        part = {
            "models": calibrated(calibrators[fold], held_out.predicted[:, at]).swapaxes(0, 1),
            # Within the fold only: other folds' predictions come from models that saw this one.
            "ensemble": running_median(ensemble, rows[at], settings["smooth"]),
            "lone": apply_head(head, held_out.lone[members][:, at]),
        }
        if not held_out.classify:
            part["bounds"] = bounds(head["interval"], part["ensemble"][:, 0])
            part["lone_bounds"] = bounds(head["lone_interval"], part["lone"][:, 0])
        parts.append(part)
    order = np.argsort(np.argsort(held_out.folds, kind="stable"))
    found = {name: np.concatenate([part[name] for part in parts])[order] for name in parts[0]}
    return shipped, {**found, "models": found["models"].swapaxes(0, 1)}


def _fit_head(held_out: HeldOut, side: Array, calibrators: list[State], settings: State) -> State:
    members, classify, y = settings["members"], held_out.classify, held_out.y[side]
    inputs = calibrated(calibrators, held_out.predicted[:, side])[members]
    blend = fit_blend(settings["method"], inputs, y, classify)
    blended = apply_blend(blend, inputs, classify)
    head = {
        "classify": classify,
        "calibrators": [calibrators[member] for member in members],
        "blend": blend,
        "calibrator": fit_calibrator(settings["calibration"], blended, y),
    }
    if not classify:
        lone = apply_head(head, held_out.lone[members][:, side])
        head["interval"] = fit_interval(blended[:, 0], y)
        head["lone_interval"] = fit_interval(lone[:, 0], y)
    return head
