"""A submission's scores, as data and in words."""

from pathlib import Path
from typing import Any

import numpy as np

from skyfold.cli.scoring.comparison import comparison, comparison_lines
from skyfold.cli.scoring.match import Columns
from skyfold.cli.scoring.scores import are_probabilities, chosen_metric, scores_of
from skyfold.cli.scoring.table_match import match_table
from skyfold.cli.scoring.track_match import match_track
from skyfold.cli.scoring.units import coarsest_units
from skyfold.cyclone.tracks import has_columns, is_track
from skyfold.learn.arrays import Array
from skyfold.learn.metrics import CONFIDENCE, score
from skyfold.settings import some
from skyfold.wording import METRIC_NAMES, estimate, number

_FEW_UNITS = 10
_METRICS = {**METRIC_NAMES, "bias": "bias", "relative_rmse": "relative RMSE"}
_TRUTHS = {
    "daily_maximum": "the best track's daily maximum",
    "interpolated": "the best track interpolated in time",
}
_CAUSES = {
    "problem": "row(s) with a problem in place of a prediction",
    "no_time": "row(s) without a time",
    "no_wind": "frame(s) at a time for which the track has no wind",
    "no_label": "submitted row(s) without a label",
    "no_prediction": "labelled row(s) missing from the submission",
    "unknown_storm": "frame(s) of a storm that the best track lacks",
    "outside_track": "frame(s) outside the track's time span",
}


def scorecard(
    submission: Path,
    truth: Path,
    named: Columns,
    baseline: Path | None = None,
    metric: str | None = None,
) -> dict[str, Any]:
    """All that `skyfold score` prints, in the form of its JSON."""
    if _is_track(truth, named):
        match = match_track(submission, truth, named, baseline)
    else:
        match = match_table(submission, truth, named, baseline, metric)
    metric = chosen_metric(match, metric)
    units = coarsest_units(match.rows)
    scores = {
        name: scores_of(match, y, match.predicted, units.to_numpy(), metric)
        for name, y in match.truths.items()
    }
    if match.bounds is not None and np.isfinite(match.bounds).all(axis=1).any():
        for name, y in match.truths.items():
            scores[name]["coverage"] = _coverage(y, match.bounds, units.to_numpy())
    notes = [*match.notes, *_interval_notes(units.name, units.nunique())]
    if match.classes and not are_probabilities(match.predicted):
        notes.append("Log loss is undefined: some rows are negative or add up to more than 1.")
    return {
        "rows": len(units),
        "metric": metric,
        "resampled": {"unit": units.name, "count": units.nunique()},
        "scores": scores,
        "left_out": {cause: ids for cause, ids in match.left_out.items() if ids},
        "notes": notes,
        **(
            {}
            if match.baseline is None
            else {"baseline": comparison(match, match.baseline, metric)}
        ),
    }


def scorecard_lines(card: dict[str, Any]) -> list[str]:
    """The scorecard as text."""
    unit, count = card["resampled"]["unit"], card["resampled"]["count"]
    lines = [f"Scored {card['rows']:,} row(s)."]
    if count > 1:
        lines[0] += f" The {CONFIDENCE:.0%} intervals resample {count:,} {unit}s."
    for cause, ids in card["left_out"].items():
        lines.append(f"Left out {len(ids):,} {_CAUSES[cause]}: {some(ids, 3)}")
    for truth, metrics in card["scores"].items():
        lines += ["", f"Against {_TRUTHS.get(truth, repr(truth))}"]
        shown = {
            _METRICS.get(name, name): estimate(value, name)
            for name, value in metrics.items()
            if name != "average_precision"
        }
        for name, value in metrics.get("average_precision", {}).items():
            shown[f"AP {name}"] = number(value, "map")
        width = max(map(len, shown))
        lines += [f"  {name:{width}}  {value}" for name, value in shown.items()]
    if found := card.get("baseline"):
        lines += ["", *comparison_lines(found, _TRUTHS.get(found["truth"], repr(found["truth"])))]
    return [*lines, "", *card["notes"]] if card["notes"] else lines


def _is_track(truth: Path, named: Columns) -> bool:
    """A table with ids holds labels, even if it has the columns of a track too."""
    ids = [named.id] if named.id else ["Filename", "image_id"]
    return is_track(truth) and not any(has_columns(truth, [name]) for name in ids)


def _coverage(y: Array, bounds: Array, units: Array) -> Any:
    """The share of truths within their bounds, among the rows that have both."""
    given = np.isfinite(bounds).all(axis=1)
    inside = ((bounds[:, 0] <= y) & (y <= bounds[:, 1]))[given]
    # The bias from zero is a mean, resampled like the other scores.
    return score(np.zeros(len(inside)), inside[:, None] * 1.0, [], units[given])["bias"]


def _interval_notes(unit: str, count: int) -> list[str]:
    if count == 1:
        return [f"One {unit} gives no interval."]
    if unit == "row":
        return [
            "The rows do not fall into several known storms, days or groups. If they resemble "
            "each other, the intervals are too narrow; --time or --group names such a column."
        ]
    return [f"With only {count} {unit}s, the intervals are rough."] if count < _FEW_UNITS else []
