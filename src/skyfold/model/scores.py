"""The content of `metrics.json`. It reads the test labels, so no model may follow it."""

from typing import Any

import numpy as np
import pandas as pd

from skyfold.config.description import Description
from skyfold.errors import InputError
from skyfold.learn.arrays import Array
from skyfold.learn.intervals import COVERAGE
from skyfold.learn.metrics import headline_score, score
from skyfold.learn.splits import held_out_units, weights_of
from skyfold.model.doubts import doubts_of_score
from skyfold.report.support import FEW_UNITS, unit_name
from skyfold.wording import usual_metric


def score_held_out(
    description: Description,
    rows: pd.DataFrame,
    blended: dict[str, dict[str, Array]],
    models: list[str],
    with_lone: bool,
) -> dict[str, Any]:
    """The scores of every scheme in `blended`, whose first is the headline."""
    classes, y, headline = description.classes, rows["y"].to_numpy(), next(iter(blended))
    metric, held_out = description.scored_by, blended[headline]
    by_scheme = {
        s: _score_scheme(s, rows, each, models, description) for s, each in blended.items()
    }
    main = by_scheme[headline]["ensemble"][metric]
    if main["value"] is None:
        raise InputError(f"the metric {metric} is undefined, as the scored rows have one class")
    usual = by_scheme[headline]["ensemble"][usual_metric(bool(classes))]["value"]
    metrics: dict[str, Any] = {
        "headline": {"scheme": headline, "metric": metric, **main},
        "simulated": description.simulated,
        "notes": [],
        "doubts": [
            *_too_few(headline, by_scheme[headline]["units"]),
            *doubts_of_score(description, headline, y, usual),
        ],
        "rows": len(rows),
        "outputs": {name: dict(description.headers)[name] for name in description.outputs},
        "schemes": by_scheme,
    }
    if headline not in ("group", "row"):
        metrics["per_unit"] = {}
        for unit, at in rows.groupby(f"{headline}_unit").indices.items():
            weight = weights_of(rows.iloc[at])
            value = headline_score(y[at], held_out["ensemble"][at], metric, weight)
            metrics["per_unit"][unit] = {
                "rows": len(at),
                metric: None if np.isnan(value) else value,
            }
    if with_lone:
        units = rows[f"{headline}_unit"].to_numpy()
        metrics["lone"] = score(y, held_out["lone"], classes, units, metric, weights_of(rows))
    if not classes:
        metrics["coverage"] = {
            "nominal": COVERAGE,
            "held_out": coverage(y, held_out["bounds"]),
            "lone": coverage(y, held_out["lone_bounds"]),
        }
    return metrics


def score_test(
    description: Description, test: pd.DataFrame, doubts: list[str]
) -> dict[str, Any] | None:
    """The scores of the rows of `submission.read_test` that have a label."""
    known = test["y"].notna().to_numpy()
    if not known.all():
        cause = "have no label, or one that training lacks"
        doubts.append(f"{(~known).sum()} test rows {cause}, and are not in the test score.")
    if not known.any():
        return None
    y = test["y"][known].to_numpy(int if description.classes else float)
    predicted = np.stack(test["predicted"][known].tolist())
    units = held_out_units(test, description.series).iloc[:, 0].to_numpy()[known]
    scores = {
        "rows": len(y),
        **score(y, predicted, description.classes, units, description.scored_by),
    }
    if not description.classes:
        scores["coverage"] = coverage(y, test[["lower", "upper"]].to_numpy()[known])
    return scores


def coverage(y: Array, bounds: Array) -> float:
    """The share of labels within their intervals."""
    return float(np.mean((bounds[:, 0] <= y) & (y <= bounds[:, 1])))


def _too_few(scheme: str, units: int) -> list[str]:
    if scheme == "row" or units >= FEW_UNITS:
        return []
    kind = unit_name(scheme)
    return [f"Only {units} {kind}s could be held out: too few for any interval to be trusted."]


def _score_scheme(
    scheme: str, rows: pd.DataFrame, found: dict[str, Array], names: list[str], about: Description
) -> dict[str, Any]:
    y, units = rows["y"].to_numpy(), pd.factorize(rows[f"{scheme}_unit"], sort=True)[0]
    how = about.classes, units, about.scored_by, weights_of(rows)
    models = zip(names, found["models"], strict=True)
    return {
        "units": int(units.max() + 1),
        "folds": rows[f"{scheme}_fold"].nunique(),
        "ensemble": score(y, found["ensemble"], *how),
        "models": {name: score(y, predicted, *how) for name, predicted in models},
    }
