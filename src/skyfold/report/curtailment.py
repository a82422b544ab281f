"""What a curtailment rule did: on held-out tracks, and on new ones."""

from pathlib import Path
from typing import Any

import pandas as pd

from skyfold.radar.curtailment import ACTIONS, decide
from skyfold.radar.policy import Policy
from skyfold.radar.site_files import read_turbines
from skyfold.radar.thresholds import hours_watched, shutdowns_for

_MOST_SHUTDOWNS = 10


def curtailment_section(
    policy: Policy, summary: dict[str, Any] | None, classes: list[str]
) -> dict[str, Any]:
    """A rule, the site that it is for, and the summary of what it did on held-out tracks."""
    weights = zip(classes, policy.weights(classes), strict=True)
    return {
        "policy": policy,
        "summary": summary,
        "turbines": len(read_turbines(Path(policy.turbines))) if policy.turbines else 0,
        "weights": sorted(weights, key=lambda each: -each[1]),
    }


def new_actions(
    tracks: pd.DataFrame, probabilities: pd.DataFrame, policy: Policy
) -> dict[str, Any]:
    """The actions by most likely class, and the shutdowns, for tracks with an `exposure`."""
    decided = decide(tracks[["start", "end", "exposure"]], probabilities, policy)
    counts = pd.crosstab(probabilities.idxmax(axis=1), decided["action"])
    counts = counts.reindex(columns=ACTIONS[::-1], fill_value=0)
    stops = decided[decided["action"] == "curtail"].sort_values("risk", ascending=False)
    first = {"risk": ("risk", "first"), "concern": ("main_concern", "first")}
    shutdowns = shutdowns_for(stops, policy, tracks=("risk", "size"), **first)
    shutdowns["minutes"] = shutdowns["seconds"] / 60
    shutdowns["when"] = pd.to_datetime(shutdowns["start"], unit="s")
    return {
        "counts": counts.sort_values(list(counts), ascending=False),
        "shutdowns": len(shutdowns),
        "hours": shutdowns["minutes"].sum() / 60,
        "hours_watched": hours_watched(decided, policy),
        "longest": shutdowns.nlargest(_MOST_SHUTDOWNS, "minutes").sort_values("start"),
    }
