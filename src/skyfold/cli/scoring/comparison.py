"""The submission beside a baseline, on the rows that both have."""

from typing import Any

import numpy as np

from skyfold.cli.scoring.match import Match
from skyfold.cli.scoring.scores import UNDEFINED, are_probabilities, scores_of
from skyfold.cli.scoring.units import coarsest_units
from skyfold.cyclone.scale import LOWER_BOUNDS, category
from skyfold.learn.arrays import Array
from skyfold.learn.metrics import paired_difference
from skyfold.wording import METRIC_NAMES, OF_NUMBERS, estimate, number

_SIDES = ("submission", "baseline")


def comparison(match: Match, baseline: Array, metric: str) -> dict[str, Any]:
    """Overall and, for winds, by the category of the truth."""
    *_, (truth, y) = match.truths.items()  # Of a track's readings, the interpolated one.
    both = np.isfinite(baseline).all(axis=1)
    units = coarsest_units(match.rows[both])
    y, sides = y[both], (match.predicted[both], baseline[both])

    def paired(own: Array) -> dict[str, Any]:
        ours, theirs, unit = sides[0][own], sides[1][own], units.to_numpy()[own]
        defined = metric != "log_loss" or all(map(are_probabilities, (ours, theirs)))
        difference = paired_difference(y[own], ours, theirs, metric, unit) if defined else UNDEFINED
        return {
            "rows": int(own.sum()),
            "submission": scores_of(match, y[own], ours, unit, metric),
            "baseline": scores_of(match, y[own], theirs, unit, metric),
            "difference": difference,
        }

    categories = category(y) if match.winds else np.array([], str)
    return {
        "truth": truth,
        "metric": metric,
        "unpaired": int((~both).sum()),
        "resampled": {"unit": units.name, "count": units.nunique()},
        "overall": paired(np.ones(len(y), bool)),
        "categories": {
            name: paired(categories == name) for name in LOWER_BOUNDS if name in categories
        },
    }


def comparison_lines(found: dict[str, Any], truth: str) -> list[str]:
    """The comparison as a table of text."""
    metric, resampled = found["metric"], found["resampled"]
    shown = [metric, "bias"] if metric in OF_NUMBERS else [metric]
    names = [METRIC_NAMES.get(name, name) for name in shown]
    table = [["", "rows", *(f"{side}{name}" for name in names for side in ("", "baseline "))]]
    table[0].append(f"{names[0]} less the baseline's")
    for title, pair in {"all": found["overall"], **found["categories"]}.items():
        values = [number(pair[side][name]["value"], name) for name in shown for side in _SIDES]
        table.append([title, f"{pair['rows']:,}", *values, estimate(pair["difference"], metric)])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = [f"Beside the baseline, against {truth}"]
    lines += ["  " + "  ".join(map(str.rjust, row, widths)) for row in table]
    if found["unpaired"]:
        lines.append(f"  The baseline has no estimate for {found['unpaired']:,} scored row(s).")
    if resampled["count"] > 1:
        lines.append(f"  These intervals resample {resampled['count']:,} {resampled['unit']}s.")
    return lines
