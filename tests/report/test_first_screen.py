"""What the first screen sets a score against, and what it says to distrust."""

import numpy as np
import pandas as pd
import pytest

from skyfold.config.description import Description
from skyfold.model.saved_scores import baseline_score, scores_to_save
from skyfold.report.first_screen import first_screen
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
        "notes": [],
        "doubts": [],
        **further,
    }
    about = Description("table", "id", "kind", ["gull", "kite"])
    return Run(about, metrics, rows, {"ensemble": np.eye(2)[called]}, {})


def test_the_constant_is_learned_without_the_rows_that_it_is_scored_on():
    rows = rows_of([0.0, 0, 9, 30, 30, 60], [0, 0, 0, 1, 1, 1])
    assert baseline_score(rows, "day", "rmse", 0) == pytest.approx(
        np.sqrt(np.mean((rows["y"] - [40, 40, 40, 3, 3, 3]) ** 2))
    )
    assert baseline_score(rows, "day", "mae", 0) == pytest.approx((30 + 30 + 21 + 120) / 6)
    classes = rows_of([0, 0, 1, 0, 1, 1], [0, 0, 0, 1, 1, 1])
    assert baseline_score(classes, "day", "accuracy", 2) == pytest.approx(1 / 3)


def test_a_row_without_weight_hides_no_almost_perfect_score():
    rows = rows_of([1.0, 2, 3, 4, 5, 99], [0, 0, 0, 1, 1, 1]).assign(weight=[1, 1, 1, 1, 1, 0])
    about = Description("table", "id", "height", columns={"light": "number"})
    predicted = np.arange(1.0, 7)[:, None]
    saved = scores_to_save(about, rows, "day", {"ensemble": predicted, "lone": predicted})
    assert "almost perfect" in " ".join(saved["doubts"])


def test_a_forward_constant_learns_from_earlier_labelled_rows_by_their_weight():
    rows = rows_of([1.0, 5, np.nan, 14, 17], [0, 1, 1, 2, 3], "forward")
    rows = rows.assign(labelled=rows["y"].notna(), scored=rows.index > 2, weight=[1, 3, 9, 4, 4])
    assert baseline_score(rows, "forward", "rmse", 0) == pytest.approx(np.sqrt((10**2 + 8**2) / 2))


def test_a_rank_is_set_against_chance_which_a_held_out_constant_falls_short_of():
    rows = rows_of([0, 0, 0, 1, 0, 1, 1, 1], [0] * 4 + [1] * 4)
    assert baseline_score(rows, "day", "auc", 2) == 0.5
    found = first_screen(run_of(rows, rows["y"], 0.5), 0.5, "rows")
    assert "not clearly better than chance" in found["cautions"][0]
    assert not first_screen(run_of(rows, rows["y"], 0.9), 0.5, "rows")["cautions"]


def test_a_class_that_is_seldom_found_or_seldom_seen_is_named():
    rows = rows_of([1, 1] + [0] * 10, np.arange(12) % 6)
    seldom, rare = first_screen(run_of(rows, [0] * 12, 0.9), 0.5, "rows")["cautions"]
    assert "0% of kite" in seldom and "kite (2 days)" in rare
    assert "gull" not in seldom + rare


def test_a_protected_class_is_named_sooner():
    rows = rows_of([0, 1] * 5, np.arange(10) // 2)
    run = run_of(rows, [0, 1] * 2 + [0] * 6, 0.9)
    assert not first_screen(run, 0.5, "rows")["cautions"]
    [caution] = first_screen(run, 0.5, "rows", protected=["kite"])["cautions"]
    assert "Protected" in caution and "40% of kite" in caution


def test_a_note_that_only_informs_is_nothing_to_distrust():
    rows = rows_of([0, 1] * 5, np.arange(10) // 2)
    notes = ["The submission's 'score' is the probability of '1'.", "The score is almost perfect."]
    found = first_screen(run_of(rows, rows["y"], 0.9, notes=notes, doubts=notes[1:]), 0.5, "rows")
    assert (found["other_notes"], found["cautions"]) == (notes[:1], notes[1:])


def test_the_strength_that_few_storms_reach_is_named():
    [caution] = strength_cautions([3, 19, 16, 9, 7, 2, 1])
    assert "Only 2 storms" in caution and "H4 (from 113 kt)" in caution
    assert strength_cautions([9] * 7) == strength_cautions([3] * 7) == []


def test_a_subsets_score_says_what_it_rests_on():
    rows = rows_of([0, 1] * 6, np.arange(12) // 2)
    dusk = {"auc": {"value": 0.7, "interval": None}, "rows": 4, "units": 2}
    run = run_of(rows, rows["y"], 0.9, subsets={"dusk": "at dusk"}, dusk=dusk)
    assert [line[-1] for line in first_screen(run, 0.5, "rows")["score_lines"]] == [
        "6 days",
        "2 days",
    ]
