"""How the distributed model divides the scale, and how well its gate names a category."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from skyfold.cyclone.expertise import divide_scale
from skyfold.cyclone.scale import LOWER_BOUNDS, category
from skyfold.learn.arrays import Array
from skyfold.report.confusion import confusion


def score_experts(
    name: str, rows: pd.DataFrame, gate: Array, division: dict[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    """The scores are means over the categories, weighted by their frames. Then come notes."""
    names, y = list(LOWER_BOUNDS), rows["y"].to_numpy()
    true, called = (pd.Index(names).get_indexer(category(winds)) for winds in (y, gate))
    scores = confusion(true, called, names).scores.fillna(0)
    means = {k: float(scores[k] @ scores["rows"] / len(y)) for k in ("precision", "recall", "f1")}
    experts = divide_scale(y, rows["storm"].to_numpy(), **division)
    notes = []
    if merged := ["+".join(each.categories) for each in experts if each.categories[1:]]:
        notes.append(
            f"In the model '{name}', categories with fewer than {division['least_storms']} storms "
            f"share an expert: {', '.join(merged)}. Each fold merges by its own training storms."
        )
    return {**means, "experts": list(map(asdict, experts))}, notes
