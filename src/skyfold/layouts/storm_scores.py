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
from skyfold.learn.splits import DAY_SECONDS
from skyfold.report.run import Run

WEAKENING_HOURS, WEAKENING_KNOTS = 12, 5


def add_storm_scores(run: Run) -> None:
    """Add `weakening`, `by_category`, `first_day` and `distributed` to the metrics."""
    metrics, rows = run.metrics, run.rows
    if (weak := _weakening(rows)).any():
        y, units = (rows[name].to_numpy()[weak] for name in ("y", f"{run.scheme}_unit"))
        scores = score(y, run.held_out["ensemble"][weak], [], units)
        metrics["weakening"] = {"rows": int(weak.sum()), "units": len(set(units)), **scores}
        metrics["subsets"] = {"weakening": "while storms weaken"}
    found = pd.Series(category(run.held_out["ensemble"][:, 0]))
    groups = {name: (found == name).to_numpy() for name in LOWER_BOUNDS}
    metrics["by_category"] = {n: _errors(run, each) for n, each in groups.items() if each.any()}
    if "age" in rows and (first_day := rows["age"].between(0, DAY_SECONDS).to_numpy()).any():
        metrics["first_day"] = _errors(run, first_day)
    for name, model in run.models.items():
        if gate := model["gate"]:
            routed_by = run.held_out["models"][list(run.models).index(gate)][:, 0]
            division = {key: model[key] for key in ("least_storms", "overlap")}
            experts, notes = _score_experts(name, rows, routed_by, division)
            metrics.setdefault("distributed", {})[name] = {"gate": gate, **experts}
            metrics["notes"] += notes


def _errors(run: Run, chosen: Array) -> dict[str, float]:
    y, (lower, upper) = run.rows["y"].to_numpy()[chosen], run.held_out["bounds"][chosen].T
    errors = run.held_out["ensemble"][chosen, 0] - y
    return {
        "rows": len(y),
        "storms": run.rows["storm"][chosen].nunique(),
        "rmse": float(np.sqrt(np.mean(errors**2))),
        "bias": float(errors.mean()),
        "coverage": float(np.mean((lower <= y) & (y <= upper))),
    }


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
