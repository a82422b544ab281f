"""A curtailment policy as part of a saved model: fitting, keeping and judging it."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from skyfold.config.description import Description
from skyfold.files import read_json, write_json
from skyfold.learn.shares import share_of
from skyfold.learn.splits import is_warm_up, training_side
from skyfold.radar.policy import Policy
from skyfold.radar.site_files import read_turbines
from skyfold.radar.thresholds import ANY_RISK, cost, held_out_decisions, hours_watched

POLICY = "policy"
_SETTINGS, _TURBINES, _SUMMARY = "policy.json", "turbines.parquet", "held_out.json"


def write_policy(folder: Path, policy: Policy, summary: dict[str, Any] | None = None) -> None:
    """With a copy of its turbines, and what `summarise` found of it on held-out tracks."""
    folder.mkdir()
    if summary:
        write_json(folder / _SUMMARY, summary)
    if policy.turbines:
        read_turbines(Path(policy.turbines)).to_parquet(folder / _TURBINES)
    write_json(folder / _SETTINGS, policy.model_dump(exclude={"turbines"}))


def read_policy(folder: Path) -> Policy:
    """What `write_policy` wrote."""
    turbines = (folder / _TURBINES).absolute()
    policy = Policy(**read_json(folder / _SETTINGS))
    return policy.with_turbines(turbines if turbines.exists() else None)


def read_summary(folder: Path) -> dict[str, Any] | None:
    """What a saved policy caught and cost on held-out tracks, if it says."""
    return read_json(folder / _SUMMARY) if (folder / _SUMMARY).exists() else None


def class_probabilities(predictions: pd.DataFrame, about: Description) -> pd.DataFrame:
    """A table under the submission's headers, as a column per class, by id."""
    headers = dict(about.headers)
    by_id = predictions.set_index(headers[about.id])
    return pd.DataFrame({name: by_id[headers[name]] for name in about.classes})


def read_held_out(inputs: Any, about: Description, scheme: str, policy: Policy) -> pd.DataFrame:
    """The decisions on the training tracks, from a job's `exposure`, `oof` and `folds`."""
    names = {"label": "true_class", f"{scheme}_unit": "unit", f"{scheme}_fold": "fold"}
    rows = pd.read_parquet(inputs.folds).set_index("id")
    truth = rows[list(names)].rename(columns=names).assign(warm_up=is_warm_up(rows))
    probabilities = class_probabilities(pd.read_parquet(inputs.oof), about)
    exposed, side = pd.read_parquet(inputs.exposure), partial(training_side, scheme)
    return held_out_decisions(exposed, probabilities, truth, policy, side)


def without_warm_up(tracks: pd.DataFrame) -> pd.DataFrame:
    """The first days of `forward` predict each other, so they count in no stated figure."""
    return tracks[~tracks["warm_up"]] if "warm_up" in tracks else tracks


def summarise(tracks: pd.DataFrame, policy: Policy) -> dict[str, Any]:
    """What the held-out actions caught, overall and by class, and what the policy costs."""
    tracks = without_warm_up(tracks)
    stopped, birds = tracks["risk"] >= policy.thresholds[1], tracks[tracks["at_risk"]]

    def caught(some: pd.DataFrame) -> dict[str, Any]:
        share = share_of((some["action"] == "curtail").to_numpy(), some["unit"].to_numpy())
        return share | {"units": some["unit"].nunique()}

    return {
        "curtail_from": policy.curtail_from,
        "any_risk": policy.curtail_from == ANY_RISK,
        "caught": caught(birds),
        "by_class": {name: caught(own) for name, own in birds.groupby("true_class")},
        **cost(tracks, stopped, policy),
        "tracks": len(tracks),
        "tracks_exposed": int((tracks["exposure"] > 0).sum()),
        "hours_watched": hours_watched(tracks, policy),
    }
