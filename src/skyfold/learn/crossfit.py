"""Held-out predictions of the whole ensemble: each fold's are from one fitted without it."""

import numpy as np

from skyfold.learn.arrays import Array, State
from skyfold.learn.blending import apply_blend, fit_blend
from skyfold.learn.calibration import calibrate, fit_calibrator
from skyfold.learn.intervals import bounds, fit_interval
from skyfold.learn.stacking import HeldOut, RowContext, apply_ensemble, calibrated
from skyfold.learn.youth import corrected, fit_youth


def cross_fit(
    held_out: HeldOut, calibrators: list[list[State]], settings: State, context: RowContext
) -> tuple[State, dict[str, Array]]:
    """The ensemble to ship, and each row's held-out predictions.

    `settings` has the blend's `method`, its `calibration`, its `members`, `adapt`, `smooth` and
    any `youth`.
    """
    *by_fold, shipped = (
        _fit_ensemble(held_out, side, own, settings, context)
        for side, own in zip(held_out.training_sides(), calibrators, strict=True)
    )
    members, parts = settings["members"], []
    for fold, ensemble in enumerate(by_fold):
        at = held_out.folds == fold
        usual, lone = (each.compress(at, axis=1) for each in (held_out.predicted, held_out.lone))
        part = {
            "models": calibrated(calibrators[fold], usual).swapaxes(0, 1),
            "ensemble": apply_ensemble(ensemble, usual[members], context.take(at)),
            "lone": apply_ensemble(ensemble, lone[members]),
        }
        if not held_out.classify:
            rows, estimates, never = context.take(at), part["ensemble"], np.zeros(at.sum(), bool)
            young, rise = rows.is_young(ensemble["youth"], estimates), rows.rise(estimates)
            part["bounds"] = bounds(ensemble["interval"], estimates[:, 0], young, rise)
            part["lone_bounds"] = bounds(ensemble["lone_interval"], part["lone"][:, 0], never)
        parts.append(part)
    order = np.argsort(np.argsort(held_out.folds, kind="stable"))
    found = {name: np.concatenate([part[name] for part in parts])[order] for name in parts[0]}
    return shipped, {**found, "models": found["models"].swapaxes(0, 1)}


def _fit_ensemble(
    held_out: HeldOut, side: Array, calibrators: list[State], settings: State, context: RowContext
) -> State:
    members, classify, y = settings["members"], held_out.classify, held_out.y[side]
    own_calibrators = [calibrators[member] for member in members]
    all_inputs = calibrated(own_calibrators, [held_out.predicted[member] for member in members])
    inputs = all_inputs.compress(side, axis=1)
    folds, weight = held_out.folds[side], None if held_out.weight is None else held_out.weight[side]
    blend = fit_blend(settings["method"], inputs, y, held_out.metric, weight)
    everything = apply_blend(blend, all_inputs, classify)
    for fold in np.unique(folds) if context.consensus else ():
        at = held_out.folds == fold
        everything[at] = context.take(at).pooled(everything[at])
    blended = everything[side]
    calibrator = fit_calibrator(settings["calibration"], blended, y, folds)
    ensemble = {
        "classify": classify,
        "calibrators": own_calibrators,
        "blend": blend,
        "calibrator": calibrator,
        "usual_mix": settings["adapt"] and calibrate(calibrator, blended).mean(axis=0).tolist(),
        "smooth": settings["smooth"],
        "youth": None,
    }
    if settings["adapt"]:
        # A member without context gives a row the same prediction when it is alone.
        is_own = (held_out.predicted == held_out.lone).all(axis=(1, 2))[members]
        ensemble["scenes"] = _fit_scenes(ensemble, inputs, is_own)
    if not classify:
        estimates, rows = blended[:, 0], context.take(side)
        if young := settings.get("youth"):
            youth = context.youth(young, everything)[side]
            series = rows.rows[context.series].nunique() if context.series else 0
            ensemble["youth"] = fit_youth(young, estimates, y, youth, series)
            estimates = corrected(ensemble["youth"], estimates, youth)
        lone = apply_ensemble(ensemble, held_out.lone[members][:, side])
        is_young, rise = rows.is_young(young, estimates[:, None]), rows.rise(estimates[:, None])
        ensemble["interval"] = fit_interval(estimates, y, is_young, rise)
        ensemble["lone_interval"] = fit_interval(lone[:, 0], y, np.zeros(len(y), bool))
    return ensemble


def _fit_scenes(ensemble: State, inputs: Array, is_own: Array) -> State | None:
    """The blend of the members without context and its usual mix, if there are both kinds."""
    weights = is_own * ensemble["blend"]["weights"]
    if is_own.all() or not weights.any():
        return None
    blend = ensemble["blend"] | {"weights": (weights / weights.sum()).tolist()}
    own = calibrate(ensemble["calibrator"], apply_blend(blend, inputs, True))
    return {"blend": blend, "usual_mix": own.mean(axis=0).tolist()}
