"""`metrics.json`. It reads the test labels, so no model may follow it."""

from typing import Any

import numpy as np
import pandas as pd

from skyfold.learn.arrays import Array
from skyfold.learn.intervals import COVERAGE
from skyfold.learn.metrics import headline_metric, headline_score, score
from skyfold.learn.splits import held_out_units
from skyfold.tables.reader import read_table
from skyfold.workflow.description import Description
from skyfold.workflow.feature_tables import table_attrs
from skyfold.workflow.files import write_json
from skyfold.workflow.runner import Work
from skyfold.workflow.stages.score_experts import score_experts

WEAKENING_HOURS, WEAKENING_KNOTS = 12, 5
FEW_UNITS = 5


def score_model(work: Work) -> None:
    description = Description(**work.settings["description"])
    classes, schemes = description.classes, work.settings["schemes"]
    rows = pd.read_parquet(work.inputs["folds"])
    with np.load(work.inputs["held_out"]) as stored:
        arrays = dict(stored)
    headline, metric, y = schemes[0], headline_metric(bool(classes)), rows["y"].to_numpy()
    predicted, units = arrays[f"{headline} ensemble"], rows[f"{headline}_unit"].to_numpy()
    names = [name for name, _ in work.settings["roles"]]
    by_scheme = {scheme: _score_scheme(scheme, rows, arrays, names, classes) for scheme in schemes}

    metrics: dict[str, Any] = {
        "headline": {
            "scheme": headline,
            "metric": metric,
            **by_scheme[headline]["ensemble"][metric],
        },
        "simulated": description.simulated,
        "notes": work.settings["notes"],
        "rows": len(rows),
        "outputs": {name: dict(description.headers)[name] for name in description.outputs},
        "schemes": by_scheme,
    }
    if headline in ("storm", "day"):
        metrics["per_unit"] = {
            unit: {"rows": len(at), metric: headline_score(y[at], predicted[at], bool(classes))}
            for unit, at in rows.groupby(f"{headline}_unit").indices.items()
        }
    if headline == "row":
        metrics["notes"].append(
            "No storms, days or groups could be held out, so the score holds only if rows are "
            "independent."
            + " If they are not, name a 'time' or 'group' column."
            * (description.layout == "table")
        )
    elif (count := by_scheme[headline]["units"]) < FEW_UNITS:
        metrics["notes"].append(
            f"Only {count} {headline}s could be held out: too few for any interval to be trusted."
        )
    value = metrics["headline"]["value"]
    if description.layout == "table" and (value > 0.995 if classes else value < 0.01 * y.std()):
        metrics["notes"].append(
            "The score is almost perfect. If a column is known only after the target, list it "
            "under 'ignore'; the report shows which ones the models use."
        )
    if work.settings["lone"]:
        metrics["lone"] = score(y, arrays[f"{headline} lone"], classes, units)
    if description.has_images and (weak := _weakening(rows)).any():
        metrics["weakening"] = {"rows": int(weak.sum())} | score(
            y[weak], predicted[weak], [], units[weak]
        )
    for name, division in work.settings["experts"].items():
        gate = work.settings["gates"][name]
        routed_by = arrays[f"{headline} models"][names.index(gate)]
        found, notes = score_experts(name, rows, routed_by[:, 0], division)
        metrics.setdefault("distributed", {})[name] = {"gate": gate, **found}
        metrics["notes"] += notes
    if not classes:
        metrics["coverage"] = {
            "nominal": COVERAGE,
            "held_out": _coverage(y, arrays[f"{headline} bounds"]),
            "lone": _coverage(y, arrays[f"{headline} lone_bounds"]),
        }
    if "test" in work.inputs:
        metrics["test"] = _score_test(work.inputs["test"], description, metrics["notes"])
    if "weather" in work.inputs:
        missing = {k: table_attrs(v)["missing_hours"] for k, v in work.inputs["weather"].items()}
        metrics["hours_without_weather"] = missing
        counts = ", ".join(f"{count} in {split}" for split, count in missing.items())
        metrics["notes"].append(f"Hours without weather, left missing: {counts}.")
    write_json(work.outputs[0], metrics)


def _score_scheme(
    scheme: str, rows: pd.DataFrame, arrays: dict[str, Array], names: list[str], classes: list[str]
) -> dict[str, Any]:
    y, units = rows["y"].to_numpy(), pd.factorize(rows[f"{scheme}_unit"], sort=True)[0]
    models = zip(names, arrays[f"{scheme} models"], strict=True)
    return {
        "units": int(units.max() + 1),
        "folds": int(rows[f"{scheme}_fold"].max() + 1),
        "ensemble": score(y, arrays[f"{scheme} ensemble"], classes, units),
        "models": {name: score(y, predicted, classes, units) for name, predicted in models},
    }


def _coverage(y: Array, bounds: Array) -> float:
    return float(np.mean((bounds[:, 0] <= y) & (y <= bounds[:, 1])))


def _weakening(rows: pd.DataFrame) -> Array:
    """Frames whose wind is well below that of some hours before."""
    weakening = np.zeros(len(rows), bool)
    for _, storm in rows.sort_values("time").groupby("storm"):
        before = np.interp(storm["time"] - WEAKENING_HOURS * 3600, storm["time"], storm["y"])
        weakening[storm.index] = before - storm["y"] >= WEAKENING_KNOTS
    return weakening


def _score_test(
    files: dict[str, Any], about: Description, notes: list[str]
) -> dict[str, Any] | None:
    rows = pd.read_parquet(files["rows"]).join(pd.read_parquet(files["labels"]))
    headers = dict(about.headers)
    table = read_table(files["predictions"], [headers[about.id]])
    at = pd.Index(table.text(headers[about.id])).get_indexer(rows["id"])
    predicted = np.column_stack([table.numbers(headers[name])[at] for name in about.outputs])
    y = pd.Index(about.classes).get_indexer(rows["label"]) if about.classes else rows["label"]
    known = np.asarray(y >= 0 if about.classes else np.isfinite(y))
    if not known.all():
        cause = "have no label, or one that training lacks"
        notes.append(f"{(~known).sum()} test rows {cause}, and are not in the test score.")
    if not known.any():
        return None
    y, predicted = np.asarray(y)[known], predicted[known]
    units = held_out_units(rows).iloc[:, 0].to_numpy()[known]
    scores = {"rows": int(known.sum()), **score(y, predicted, about.classes, units)}
    if not about.classes:
        ends = [table.numbers(name)[at][known] for name in table.columns[2:4]]
        scores["coverage"] = _coverage(y, np.column_stack(ends))
    return scores
