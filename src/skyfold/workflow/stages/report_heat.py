"""The report's Grad-CAM section, for a saved model with AlexNets."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from skyfold.learn.member import Member
from skyfold.report.heat import frames_to_explain, heat_pictures
from skyfold.workflow.feature_tables import read_sets
from skyfold.workflow.model_folder import read_model
from skyfold.workflow.planning.report import GRAD_CAM


def heat_section(model: Path, name: str, features: Path, frames: pd.DataFrame) -> dict[str, Any]:
    """`frames` are the rows of `features`, with their estimates."""
    members = [*map(Member.load, read_model(model)[1][name])]
    # Where all labels or frames were alike, a constant took the network's place.
    if any(member.spec.kind == "constant" for member in members):
        return {}
    chosen = frames_to_explain(frames)
    table = read_sets(features, members[0].spec.features or (), frames.index.isin(chosen.index))
    table = table.loc[chosen["id"]]
    maps, medians = resolve_name(GRAD_CAM)(members, table)
    pictures = map(heat_pictures, table["pixels"], medians, maps.swapaxes(0, 1))
    return {"model": name, "frames": list(zip(chosen.itertuples(), pictures, strict=True))}
