"""What the page shows of any run."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skyfold import wording
from skyfold.learn.arrays import Array
from skyfold.learn.confusion import confusion
from skyfold.learn.metrics import headline_score, paired_difference
from skyfold.learn.splits import weights_of
from skyfold.report.classes import class_curves
from skyfold.report.drift import largest_drifts
from skyfold.report.importance import feature_importance
from skyfold.report.regression import MOST_DOTS, regression_charts
from skyfold.report.run import Run
from skyfold.report.selection import sampled
from skyfold.report.support import units_by_class
from skyfold.tables.reader import read_table
from skyfold.wording import HIGHER_IS_BETTER

DRIFT_ROWS = 10_000
MOST_RESAMPLED_CELLS = 500_000


def page_content(
    run: Run, sets: list[str], weights: dict[str, float], leakiest: Array, variants: Path | None
) -> dict[str, Any]:
    """The values of the templates. `leakiest` has the predictions of the finest scheme."""
    metrics, rows, held_out = run.metrics, run.rows, run.held_out["ensemble"]
    metric = metrics["headline"]["metric"]
    used = {name: each[0] for name, each in run.members.items() if each and weights.get(name, 1)}
    drifts = None
    if run.test is not None:
        sizes = {"train": len(rows), "test": len(run.test)}
        drifts = largest_drifts(*(_sample_features(run, s, sets, n) for s, n in sizes.items()))
    return {
        "wording": wording,
        "rising": metric in HIGHER_IS_BETTER,
        "about": run.description,
        "metrics": metrics,
        "weights": weights,
        "kinds": {name: model["kind"] for name, model in run.models.items()},
        "gap": len(metrics["schemes"]) > 1 and _gap(rows, run.scheme, leakiest, held_out, metric),
        "units": metrics.get("per_unit") or _per_fold(rows, held_out, metrics["headline"]),
        "variants": variants and _variants(variants),
        "drifts": drifts,
        "drift_rows": DRIFT_ROWS,
        "importance": feature_importance(used, len(rows), sets),
        **_target_charts(run),
    }


def _target_charts(run: Run) -> dict[str, Any]:
    y, predicted = run.rows["y"].to_numpy(), run.held_out["ensemble"]
    if not (classes := run.description.classes):
        return {"regression": regression_charts(y, predicted[:, 0]), "dots": MOST_DOTS}
    precisions = run.metrics["schemes"][run.scheme]["ensemble"]["average_precision"]
    return {
        "curves": class_curves(y, predicted, [precisions[name] for name in classes]),
        "confusion": confusion(y, predicted.argmax(axis=1), classes),
        "class_units": units_by_class(y, run.units, len(classes)),
    }


def _sample_features(run: Run, split: str, sets: list[str], count: int) -> pd.DataFrame:
    assert run.features
    return run.features(split, sets, np.isin(np.arange(count), sampled(count, DRIFT_ROWS)))


def _gap(
    rows: pd.DataFrame, scheme: str, leaky: Array, held_out: Array, metric: str
) -> dict[str, Any]:
    """How a leakier split changes the score. On large data, an interval would take minutes."""
    y, weight = rows["y"].to_numpy(), weights_of(rows)
    if held_out.size > MOST_RESAMPLED_CELLS:
        ours, theirs = (headline_score(y, each, metric, weight) for each in (leaky, held_out))
        return {"value": ours - theirs, "interval": None}
    units = pd.factorize(rows[f"{scheme}_unit"], sort=True)[0]
    return paired_difference(y, leaky, held_out, metric, units, weight)


def _per_fold(
    rows: pd.DataFrame, predicted: Array, headline: dict[str, Any]
) -> dict[str, dict[str, float]]:
    """Groups and rows are too small to score one by one."""
    y, metric = rows["y"].to_numpy(), headline["metric"]
    return {
        f"fold {fold + 1}": {
            "rows": len(at),
            metric: headline_score(y[at], predicted[at], metric, weights_of(rows.iloc[at])),
        }
        for fold, at in rows.groupby(f"{headline['scheme']}_fold").indices.items()
    }


def _variants(path: Path) -> list[dict[str, Any]]:
    table = read_table(path, ["variant", "scheme"])

    def estimates(name: str) -> list[dict[str, Any]]:
        columns = (table.numbers(name + end).tolist() for end in ("", "_low", "_high"))
        return [{"value": value, "interval": ends} for value, *ends in zip(*columns, strict=True)]

    lines = {name: table.text(name).tolist() for name in ("variant", "scheme")}
    lines |= {name: estimates(name) for name in ("score", "difference")}
    lines |= {name: table.numbers(name).tolist() for name in ("nested", "naive")}
    return [dict(zip(lines, line, strict=True)) for line in zip(*lines.values(), strict=True)]
