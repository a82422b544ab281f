"""The scores that only storms have: while they weaken, and of the experts in their categories."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from skyfold.cyclone.expertise import divide_scale
from skyfold.cyclone.scale import LOWER_BOUNDS, category
from skyfold.learn.arrays import Array
from skyfold.learn.confusion import confusion
from skyfold.learn.metrics import score
from skyfold.report.run import Run

WEAKENING_HOURS, WEAKENING_KNOTS = 12, 5


def add_storm_scores(run: Run) -> None:
    """Add `weakening` and `distributed` to the metrics."""
    metrics, rows = run.metrics, run.rows
    if (weak := _weakening(rows)).any():
        y, units = (rows[name].to_numpy()[weak] for name in ("y", f"{run.scheme}_unit"))
        scores = score(y, run.held_out["ensemble"][weak], [], units)
        metrics["weakening"] = {"rows": int(weak.sum()), **scores}
        metrics["subsets"] = {"weakening": "while storms weaken"}
    for name, model in run.models.items():
        if gate := model["gate"]:
            routed_by = run.held_out["models"][list(run.models).index(gate)][:, 0]
            division = {key: model[key] for key in ("least_storms", "overlap")}
            found, notes = _score_experts(name, rows, routed_by, division)
            metrics.setdefault("distributed", {})[name] = {"gate": gate, **found}
            metrics["notes"] += notes


def _weakening(rows: pd.DataFrame) -> Array:
    """Frames whose wind is well below that of some hours before."""
    weakening = np.zeros(len(rows), bool)
    for _, storm in rows.sort_values("time").groupby("storm"):
        before = np.interp(storm["time"] - WEAKENING_HOURS * 3600, storm["time"], storm["y"])
        weakening[storm.index] = before - storm["y"] >= WEAKENING_KNOTS
    return weakening


def _score_experts(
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
