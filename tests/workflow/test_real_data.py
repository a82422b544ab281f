"""The example configs on the real data."""

import json

import pandas as pd
import pytest
from projects import Project


def run_example(real_data, name, results, *arguments):
    config = real_data.parent / "examples" / f"{name}.yaml"
    options = ("--configfile", config, "--set", f"results={results}", *arguments)
    (results / "shared").symlink_to(real_data.parent)
    (results / "work").mkdir()
    Project(results / "work").call("skyfold", "run", "submit", *options)
    return json.loads((results / name / "metrics.json").read_text())


def test_storms(real_data, tmp_path):
    metrics = run_example(real_data, "storms", tmp_path, "--set", "keep_maps=false")
    assert metrics["headline"]["scheme"] == "storm"
    assert metrics["headline"]["value"] <= 7.7
    assert metrics["test"]["rmse"]["value"] <= 9.5
    assert 0.75 <= metrics["coverage"]["held_out"] <= 0.85
    assert metrics["lone"]["rmse"]["value"] > metrics["headline"]["value"]
    # The strongest storm has 150 kt and the next 120: its held-out estimates must go beyond.
    assert pd.read_parquet(tmp_path / "storms" / "oof.parquet")["wind_speed"].max() > 135
    assert len(pd.read_csv(tmp_path / "storms" / "submission.csv")) == 1032


def test_birds(real_data, tmp_path):
    metrics = run_example(real_data, "birds", tmp_path)
    assert metrics["headline"]["scheme"] == "day"
    assert metrics["headline"]["value"] >= 0.43
    assert len(metrics["per_unit"]) == 7
    assert metrics["schemes"]["group"]["ensemble"]["map"]["value"] > metrics["headline"]["value"]
    held_out = pd.read_parquet(tmp_path / "birds" / "oof.parquet").set_index("track_id")
    truth = pd.read_parquet(tmp_path / "birds" / "folds.parquet")["label"].to_numpy()
    accuracy = (held_out.idxmax(axis=1) == truth).mean()
    assert held_out.max(axis=1).mean() == pytest.approx(accuracy, abs=0.05)
