"""Fitting the risk from which to curtail, and what a threshold catches and costs.

The tables here are decisions with each track's `true_class`, which may be missing, whether it is
a protected track `at_risk`, and its held-out `unit` and `fold`.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from skyfold.radar.curtailment import action_for, decide
from skyfold.radar.policy import Policy
from skyfold.radar.spells import spell_numbers

ANY_RISK = 1e-9
_THRESHOLDS = np.r_[0.001, 0.005, 0.01, 0.02, np.arange(1, 21) / 20]
_RADAR_OFF_SECONDS = 3600


def held_out_decisions(
    exposed: pd.DataFrame,
    probabilities: pd.DataFrame,
    truth: pd.DataFrame,
    policy: Policy,
    training_side: Callable[[Any, Any], Any] = operator.ne,
) -> pd.DataFrame:
    """Each fold's actions, from a threshold fitted without it. All three are indexed by id.

    `training_side(folds, fold)` says which tracks a fold may learn from.
    """
    tracks = decide(exposed, probabilities, policy).join(truth)
    protected = tracks["true_class"].isin(policy.protected(list(probabilities)))
    tracks["at_risk"] = protected & (tracks["exposure"] > 0)
    for fold, own in tracks.groupby("fold"):
        others = tracks[training_side(tracks["fold"], fold)]
        fitted = policy.with_threshold(fit_threshold(others, policy.catch))
        tracks.loc[own.index, "action"] = action_for(own["risk"].to_numpy(), fitted)
    return tracks


def fit_threshold(tracks: pd.DataFrame, catch: float) -> float:
    """The highest risk that catches this share of the tracks at risk, and of an average day's.

    As in conformal prediction, a new track counts as one more, and as the hardest to catch.
    """
    birds = tracks[tracks["at_risk"]].sort_values("risk")
    alike, by_day = np.ones(len(birds)), 1 / birds.groupby("unit")["risk"].transform("size")
    risks = np.r_[0, birds["risk"]]
    allowed = (
        np.searchsorted(weight.cumsum(), (1 - catch) * (weight.sum() + weight.mean()) + 1e-9)
        for weight in (alike, by_day.to_numpy())
        if len(birds)
    )
    return float(max(risks[min(allowed, default=0)], ANY_RISK))


def shutdowns_for(stops: pd.DataFrame, policy: Policy, **further: tuple[str, str]) -> pd.DataFrame:
    """The `start`, `end` and `seconds` of each shutdown for these tracks, and `further` totals."""
    held = stops.assign(end=stops["end"] + policy.hold_s)
    spells = held.groupby(spell_numbers(held["start"], held["end"]))
    found = spells.agg(start=("start", "min"), end=("end", "max"), **further)
    return found.assign(seconds=found["end"] - found["start"])


def cost(tracks: pd.DataFrame, stopped: pd.Series, policy: Policy) -> dict[str, Any]:
    """What stopping for these tracks catches and costs."""
    stops = tracks[stopped]
    shutdowns = shutdowns_for(stops, policy, needed=("at_risk", "any"))
    return {
        "protected_at_risk": int(tracks["at_risk"].sum()),
        "protected_caught": int(stops["at_risk"].sum()),
        "tracks_curtailed": len(stops),
        "shutdowns": len(shutdowns),
        "false_shutdowns": int((~shutdowns["needed"]).sum()),
        "hours_curtailed": float(shutdowns["seconds"].sum() / 3600),
    }


def hours_watched(tracks: pd.DataFrame, policy: Policy) -> float:
    """The time for which the radar gave tracks. After an hour without any, it counts as off."""
    pause = max(_RADAR_OFF_SECONDS, policy.hold_s)
    spells = tracks.groupby(spell_numbers(tracks["start"], tracks["end"] + pause))
    return float((spells["end"].max() + policy.hold_s - spells["start"].min()).sum() / 3600)


def trade_off(tracks: pd.DataFrame, policy: Policy) -> pd.DataFrame:
    """What curtailing from each risk would have done."""
    current = dict(zip(policy.thresholds, ("alert", "curtail"), strict=True))
    return pd.DataFrame(
        {"threshold": risk, "current": current.get(risk)}
        | cost(tracks, tracks["risk"] >= risk, policy)
        for risk in np.union1d(_THRESHOLDS, list(current))
    )
