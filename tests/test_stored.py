"""Configs and models as each release stored them. These files are never rewritten."""

import shutil

import pandas as pd
import pytest
from projects import ROOT, Project

import skyfold
from skyfold.config.loading import load_config, read_yaml
from skyfold.model.migrations import FORMAT

STORED = ROOT / "tests" / "stored"


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
@pytest.mark.parametrize("task", ["plants", "storms", "birds"])
def test_a_stored_model_still_gives_its_predictions(version, task):
    folder = STORED / f"format-{version}" / task
    assert task in load_config(read_yaml(folder.parent / "config.yaml")).tasks
    expected = pd.read_csv(folder / "expected.csv", index_col=0).drop(columns="unusual_features")
    expected = expected.dropna(axis=1, how="all").select_dtypes("number")
    found = skyfold.Model(folder / "model").predict(folder / "input.csv")[expected.columns]
    assert found.to_numpy() == pytest.approx(expected.to_numpy(), abs=1e-4)


def test_a_results_folder_of_an_earlier_release_is_rebuilt_with_its_runs_kept(tmp_path):
    shutil.unpack_archive(STORED / "results-0.2.0.tar.gz", tmp_path, filter="data")
    project = Project(tmp_path)
    submission, [run] = project.submission, project.results.glob("runs/*/")
    kept = {path: path.read_bytes() for path in run.iterdir()}
    project.run("submit", "--set", "tasks.task.variants=null")
    assert project.submission == submission
    assert kept == {path: path.read_bytes() for path in run.iterdir()}
    assert not any(
        (project.results / name).exists() for name in ("variants.csv", ".state/receipts")
    )
    assert "within noise" in project.call("skyfold", "compare").stdout
