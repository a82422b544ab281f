"""Training on real satellite files."""

import shutil

import pandas as pd
import pytest
from projects import Project, rules

import skyfold
from skyfold.layouts.satellite import Satellite
from skyfold.layouts.staging import Staging


def test_an_archive_is_labelled_from_its_tracks_and_grows_by_shards(real_data, tmp_path):
    patricia = sorted((real_data / "hursat" / "patricia").iterdir())
    shutil.copytree(real_data / "digital-typhoon" / "200717", tmp_path / "data" / "typhoon")
    for folder, files in {"data": patricia[:30], "data/new": patricia[36:]}.items():
        (tmp_path / folder).mkdir(exist_ok=True)
        for file in files:
            shutil.copyfile(file, tmp_path / folder / file.name)
    (tmp_path / "tracks").mkdir()
    shutil.copy(real_data / "digital-typhoon" / "track.csv", tmp_path / "tracks")
    shutil.copy(real_data / "best-track/hurdat2_nasa_storms_and_patricia.txt", tmp_path / "tracks")
    task = {"layout": "satellite", "data": "data", "track": "tracks", "test": "data/new"}
    project = Project(tmp_path).configure(task | {"use": ["ridge"], "hindsight": True})

    assert "30 of 77 training rows have no label" in project.run().stdout
    oof = pd.read_parquet(project.results / "folds.parquet")
    assert len(oof) == 47 and oof["storm_fold"].nunique() == 2
    assert oof["y"][oof["id"].str.contains("MTS")].max() == pytest.approx(50 / 0.88, abs=12)
    assert oof["y"].max() == (180 + 185) / 2  # at 09 UTC, between two fixes
    model = skyfold.Model(project.results / "model")
    assert "eye_score_next4h" in model.features(patricia[0])[0]
    again = model.predict(tmp_path / "data/new", track=tmp_path / "tracks")
    written = pd.read_csv(project.results / "submission.csv")
    assert list(again["wind_speed"]) == pytest.approx(list(written["wind_speed"]))

    shutil.copyfile(patricia[30], tmp_path / "data" / patricia[30].name)
    jobs = project.jobs_run_by(lambda: project.run("maps"))
    assert len(jobs) == 1 and rules(jobs) == {"decode_frames"}


def test_only_a_copy_of_a_test_file_is_kept_from_training(real_data, tmp_path):
    patricia = sorted((real_data / "hursat" / "patricia").iterdir())
    for name, number in {"data/a": 0, "data/b": 1, "data/c": 2, "test/a": 0, "test/b": 3}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(patricia[number], tmp_path / f"{name}.nc")
    track = real_data / "best-track" / "hurdat2_nasa_storms_and_patricia.txt"
    task = {"layout": "satellite", "track": track, **{k: tmp_path / k for k in ("data", "test")}}
    splits = Satellite().read(task, Staging(tmp_path / "staged")).splits
    assert list(splits["train"].rows["id"]) == ["b", "c"]
