"""Data in which any skill on held-out rows could only be a leak."""

import numpy as np
import pandas as pd
import pytest
from projects import Project, plant_task, rules

from skyfold import Model

MODELS = {"use": ["extra_trees"], "models": {"extra_trees": {"trees": 20}}}


@pytest.mark.parametrize("target", ["number", "class"])
@pytest.mark.parametrize("unit", ["day", "group"])
def test_a_label_that_only_its_day_or_group_knows_cannot_be_scored(tmp_path, unit, target):
    random = np.random.default_rng(0)
    owner = np.repeat(np.arange(60), 10)
    table = pd.DataFrame(random.normal(size=(60, 6))[owner] + random.normal(0, 0.01, (600, 6)))
    table = table.add_prefix("x").assign(id=range(600))
    # A group's rows lie on two days, which it shares with no other group.
    days = owner if unit == "day" else 2 * owner + np.arange(600) % 2
    table["when"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")
    table["flock"] = owner if unit == "group" else np.arange(600)
    labels = random.normal(size=60) if target == "number" else random.permutation([*"abc"] * 20)
    table.assign(y=labels[owner]).to_parquet(tmp_path / "train.parquet")
    task = {"layout": "table", "train": "train.parquet", "id": "id", "target": "y", **MODELS}
    calibration = {"calibration": "per_class"} if target == "class" else {}
    project = Project(tmp_path).configure({**task, "time": "when", "group": "flock", **calibration})
    project.run("ensemble")

    headline, finer = project.metrics["headline"], project.metrics["schemes"]["group"]["ensemble"]
    assert headline["scheme"] == "day"
    if target == "number":
        assert headline["value"] > 0.97 * labels.std()
        assert unit == "group" or finer["rmse"]["value"] < 0.1
    else:
        assert headline["value"] < 1 / 3 + 0.07
        assert unit == "group" or finer["map"]["value"] > 0.95


def test_test_labels_change_the_test_score_and_no_prediction(tmp_path):
    project = Project(tmp_path).configure(plant_task(tmp_path, use=["ridge"]))
    project.run("submit")
    submission, score = project.submission, project.metrics["test"]["rmse"]["value"]
    test = pd.read_csv(tmp_path / "test.csv", dtype=str)
    test.assign(height=test["height"].to_numpy()[::-1]).to_csv(tmp_path / "test.csv", index=False)

    assert rules(project.jobs_run_by(lambda: project.run("submit"))) == {
        "score_model",
        "write_manifest",
    }
    assert project.metrics["test"]["rmse"]["value"] > 3 * score
    project.run("features", "oof", "calibrate", "ensemble", "submit", "--force")
    assert project.submission == submission


def test_a_column_that_gives_the_target_away_gets_a_remark(tmp_path):
    task = plant_task(tmp_path, "size", test=None, schemes=["day"], **MODELS)
    train = pd.read_csv(tmp_path / "train.csv")
    train.assign(pot="for " + train["size"]).to_csv(tmp_path / "train.csv", index=False)
    project, page = Project(tmp_path).configure(task), tmp_path / "page.html"
    assert "almost perfect" in project.run("submit").stdout
    Model(project.results / "model").predict(tmp_path / "train.csv", report=page)
    assert "almost perfect" in page.read_text()
