"""Shutdown on demand: log, alert or curtail for each track."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skyfold.errors import InputError
from skyfold.radar.exposure import measure_exposure
from skyfold.radar.policy import Policy
from skyfold.radar.segments import Floats
from skyfold.radar.tracks import Tracks
from skyfold.tables import normalise

ACTIONS = np.array(["log", "alert", "curtail"])


def decide_curtailment(
    tracks: Tracks, predictions: pd.DataFrame, policy: Policy | None = None
) -> pd.DataFrame:
    """Each track's action, with its reasons. `predictions` has `track_id` and the classes.

    The policy is by default that of the model that made them, which also lends its threshold.
    """
    saved = Policy(**predictions.attrs.get("policy", {}))
    lost_its_policy = "action" in predictions and "policy" not in predictions.attrs
    if lost_its_policy and not (policy and policy.curtail_from):
        advice = "pass `Model(...).policy`, or a policy with `curtail_from`"
        raise InputError(f"predictions from a file do not hold their model's threshold; {advice}")
    policy = (policy or saved).with_threshold(saved.curtail_from)
    column = next((name for name in predictions if normalise(name) == normalise("track_id")), None)
    if column is None:
        raise InputError("the predictions have no column 'track_id'")
    by_id = predictions.set_index(predictions[column].astype("str")).drop(columns=column)
    classes = by_id.loc[:, :"most_likely"] if "most_likely" in by_id else by_id
    return decide(measure_exposure(tracks, policy), classes.select_dtypes("number"), policy)


def decide(exposed: pd.DataFrame, probabilities: pd.DataFrame, policy: Policy) -> pd.DataFrame:
    """As `decide_curtailment`, from two tables that are indexed by id."""
    for repeated in probabilities.index[probabilities.index.duplicated()][:1]:
        raise InputError(f"track {repeated} has more than one prediction")
    probabilities = probabilities.reindex(exposed.index)
    # A gap would compare as below every threshold, and the bird would only be logged.
    whole = np.isclose(probabilities.sum(axis=1, skipna=False), 1, atol=0.01)
    for track in exposed.index[~whole | (probabilities < 0).any(axis=1)][:1]:
        raise InputError(f"track {track} has no class probabilities that add up to 1")
    weighted = probabilities * policy.weights(list(probabilities))
    risk = risk_of(weighted.to_numpy(), exposed["exposure"].to_numpy())
    return exposed.assign(
        main_concern=weighted.idxmax(axis=1),
        protection=weighted.sum(axis=1),
        risk=risk,
        action=action_for(risk, policy),
    )


@dataclass(frozen=True)
class Actions:
    """A policy as a decision on class probabilities, for counterfactuals to flip."""

    policy: Policy
    weights: list[float]

    def __call__(self, predicted: Floats, stakes: Floats | float) -> tuple[NDArray[Any], Floats]:
        risk = risk_of(predicted * self.weights, stakes)
        thresholds = np.array(self.policy.thresholds)
        return action_for(risk, self.policy), np.abs(risk[:, None] - thresholds).min(axis=1)


def risk_of(weighted: Floats, exposure: Floats | float) -> Floats:
    """From probabilities times protection weights. Rounded, so that 0.1 + 0.2 meets 0.3."""
    return np.asarray((weighted.sum(axis=1) * exposure).round(9))


def action_for(risk: Floats, policy: Policy) -> NDArray[np.str_]:
    """`log`, `alert` or `curtail`."""
    return ACTIONS[np.digitize(risk, policy.thresholds)]
