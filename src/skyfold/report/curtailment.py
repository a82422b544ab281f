"""What a curtailment rule did: on held-out tracks, and on new ones."""

from pathlib import Path
from typing import Any

import pandas as pd

from skyfold.files import read_json
from skyfold.radar.curtailment import ACTIONS, decide
from skyfold.radar.policy import Policy
from skyfold.radar.spells import spell_numbers
from skyfold.radar.thresholds import hours_watched
from skyfold.report.run import Run
from skyfold.tables import read_table

_MOST_SHUTDOWNS = 10


def curtailment_section(folder: Path, run: Run) -> dict[str, Any]:
    """A run's `summary.json`, and on how many units the shares that it caught rest."""
    summary = read_json(folder / "summary.json")
    table = read_table(folder / "held_out.csv", [run.description.id])
    exposed = table.text(run.description.id)[table.numbers("exposure") > 0]
    at_risk = run.rows["id"].isin(exposed) & run.rows["label"].isin(summary["by_class"])
    units = run.units[at_risk]
    by_class = units.groupby(run.rows["label"]).nunique().to_dict()
    return {"summary": summary, "units": units.nunique(), "class_units": by_class}


def new_actions(
    tracks: pd.DataFrame, probabilities: pd.DataFrame, policy: Policy
) -> dict[str, Any]:
    """The actions by most likely class, and the shutdowns, for tracks with an `exposure`."""
    decided = decide(tracks[["start", "end", "exposure"]], probabilities, policy)
    counts = pd.crosstab(probabilities.idxmax(axis=1), decided["action"])
    counts = counts.reindex(columns=ACTIONS[::-1], fill_value=0)
    stops = decided[decided["action"] == "curtail"].sort_values("risk", ascending=False)
    stops = stops.assign(end=stops["end"] + policy.hold_s)
    shutdowns = stops.groupby(spell_numbers(stops["start"], stops["end"])).agg(
        start=("start", "min"),
        end=("end", "max"),
        tracks=("risk", "size"),
        risk=("risk", "first"),
        concern=("main_concern", "first"),
    )
    shutdowns["minutes"] = (shutdowns["end"] - shutdowns["start"]) / 60
    shutdowns["when"] = pd.to_datetime(shutdowns["start"], unit="s")
    return {
        "policy": policy,
        "counts": counts.sort_values(list(counts), ascending=False),
        "shutdowns": len(shutdowns),
        "hours": shutdowns["minutes"].sum() / 60,
        "hours_watched": hours_watched(decided, policy),
        "longest": shutdowns.nlargest(_MOST_SHUTDOWNS, "minutes").sort_values("start"),
    }
