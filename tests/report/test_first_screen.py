"""What the first screen sets a score against, and what it says to distrust."""

import json

import numpy as np
import pandas as pd
import pytest

from skyfold.config.description import Description
from skyfold.report.curtailment import curtailment_section
from skyfold.report.first_screen import constant_score, first_screen
from skyfold.report.run import Run
from skyfold.report.storms import strength_cautions


def rows_of(y, folds, scheme="day"):
    columns = {"y": y, f"{scheme}_fold": folds, f"{scheme}_unit": folds}
    return pd.DataFrame(columns).assign(labelled=True, scored=True)


def run_of(rows, called, auc, **further):
    score = {"value": auc, "interval": [auc - 0.05, auc + 0.05]}
    metrics = {
        "headline": {"scheme": "day", "metric": "auc", **score},
        "schemes": {"day": {"units": rows["day_unit"].nunique(), "ensemble": {"auc": score}}},
        **further,
    }
    about = Description("table", "id", "kind", ["gull", "kite"])
    return Run(about, metrics, rows, {"ensemble": np.eye(2)[called]}, {})


def test_the_constant_is_learned_without_the_rows_that_it_is_scored_on():
    rows = rows_of([0.0, 0, 9, 30, 30, 60], [0, 0, 0, 1, 1, 1])
    assert constant_score(rows, "day", "rmse", 0) == pytest.approx(
        np.sqrt(np.mean((rows["y"] - [40, 40, 40, 3, 3, 3]) ** 2))
    )
    assert constant_score(rows, "day", "mae", 0) == pytest.approx((30 + 30 + 21 + 120) / 6)
    classes = rows_of([0, 0, 1, 0, 1, 1], [0, 0, 0, 1, 1, 1])
    assert constant_score(classes, "day", "accuracy", 2) == pytest.approx(1 / 3)


def test_a_forward_constant_learns_from_earlier_labelled_rows_by_their_weight():
    rows = rows_of([1.0, 5, np.nan, 14, 17], [0, 1, 1, 2, 3], "forward")
    rows = rows.assign(labelled=rows["y"].notna(), scored=rows.index > 2, weight=[1, 3, 9, 4, 4])
    assert constant_score(rows, "forward", "rmse", 0) == pytest.approx(np.sqrt((10**2 + 8**2) / 2))


def test_a_model_at_chance_is_distrusted_though_it_beats_the_held_out_constant():
    rows = rows_of([0, 0, 0, 1, 0, 1, 1, 1], [0] * 4 + [1] * 4)
    found = first_screen(run_of(rows, rows["y"], 0.5), rows, "rows")
    assert (found["guess"], found["chance"]) == (0.25, 0.5)
    assert "not clearly better" in found["cautions"][0]
    assert not first_screen(run_of(rows, rows["y"], 0.9), rows, "rows")["cautions"]


def test_a_class_that_is_seldom_found_or_seldom_seen_is_named():
    rows = rows_of([1, 1] + [0] * 10, np.arange(12) % 6)
    seldom, rare = first_screen(run_of(rows, [0] * 12, 0.9), rows, "rows")["cautions"]
    assert "0% of kite" in seldom and "kite (2 days)" in rare
    assert "gull" not in seldom + rare


def test_the_strength_that_few_storms_reach_is_named():
    [caution] = strength_cautions([3, 19, 16, 9, 7, 2, 1])
    assert "Only 2 storms" in caution and "H4 (from 113 kt)" in caution
    assert strength_cautions([9] * 7) == strength_cautions([3] * 7) == []


def test_a_subsets_score_says_what_it_rests_on():
    rows = rows_of([0, 1] * 6, np.arange(12) // 2)
    dusk = {"auc": {"value": 0.7, "interval": None}, "rows": 4, "units": 2}
    run = run_of(rows, rows["y"], 0.9, subsets={"dusk": "at dusk"}, dusk=dusk)
    assert [line[-1] for line in first_screen(run, rows, "rows")["score_lines"]] == [
        "6 days",
        "2 days",
    ]


def test_the_shares_caught_rest_on_the_days_with_protected_tracks_at_risk(tmp_path):
    rows = rows_of([1, 1, 1, 1, 0], [0, 0, 1, 2, 3])
    rows = rows.assign(id=list("abcde"), label=["kite"] * 4 + ["gull"])
    (tmp_path / "held_out.csv").write_text("id,exposure\na,1\nb,1\nc,0.1\nd,0\ne,1\n")
    (tmp_path / "summary.json").write_text(json.dumps({"by_class": {"kite": {}}}))
    found = curtailment_section(tmp_path, run_of(rows, rows["y"], 0.9))
    assert (found["units"], found["class_units"]) == (2, {"kite": 2})
