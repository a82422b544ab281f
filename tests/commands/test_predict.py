"""A saved model, moved elsewhere, on raw inputs."""

import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from projects import Project, plant_table, plant_task
from typer.testing import CliRunner

import skyfold
from skyfold.cli.app import app
from skyfold.cyclone import Camera, kelvin_map, to_kelvin
from skyfold.demo.drawing import draw_mcidas
from skyfold.demo.storms import write_grey_storms
from skyfold.demo.tracks import write_tracks
from skyfold.errors import InputError

pytestmark = pytest.mark.xdist_group("predict")


def trained(folder, task):
    project = Project(folder).configure(task)
    project.run("submit")
    shutil.copytree(project.results / "model", folder / "moved")
    project.expected = pd.read_csv(project.results / "submission.csv", dtype={0: str}, index_col=0)
    project.model = skyfold.Model(folder / "moved")
    return project


def assert_reproduced(project, predictions):
    found = predictions.set_index(predictions.columns[0]).loc[project.expected.index]
    assert np.abs(found[project.expected.columns] - project.expected).to_numpy().max() < 1e-6


def command(project, *inputs):
    output = project.folder / "out.csv"
    words = ["predict", project.folder / "moved", *inputs, "-o", output]
    result = CliRunner().invoke(app, list(map(str, words)))
    assert result.exit_code == 0, result.output
    return pd.read_csv(output, dtype={0: str}), result.output


@pytest.fixture(scope="module")
def storms(tmp_path_factory):
    """The last training storm goes on into the test set."""
    folder = tmp_path_factory.mktemp("storms")
    write_grey_storms(folder, storms=3, frames_per_storm=10)
    for kind in ("features", "labels"):
        train, test = (folder / f"{split}_set_{kind}.csv" for split in ("training", "test"))
        rows = pd.read_csv(train)
        pd.concat([rows[-3:], pd.read_csv(test)]).to_csv(test, index=False)
        rows[:-3].to_csv(train, index=False)
    task = {"layout": "nasa", "data": ".", "schemes": ["storm"], "every_model": {"trees": 5}}
    return trained(folder, task)


@pytest.fixture(scope="module")
def birds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("birds")
    write_tracks(folder, train=200, test=60, days=3)
    task = {"layout": "aicup", "data": ".", "schemes": ["day"], "every_model": {"trees": 5}}
    return trained(folder, task)


@pytest.fixture(scope="module")
def plants(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plants")
    return trained(folder, plant_task(folder, folds=2, finer_folds=2, every_model={"trees": 10}))


def test_frames_with_their_table(storms):
    listing = storms.folder / "test_set_features.csv"
    assert_reproduced(storms, command(storms, listing)[0])
    assert_reproduced(storms, storms.model.predict(pd.read_csv(listing), storms.folder))


def test_a_continued_storm_has_its_history_and_later_frames_change_nothing(storms):
    listing = pd.read_csv(storms.folder / "test_set_features.csv")
    table, _ = storms.model.features(listing, storms.folder)
    assert table["history_weight"].iloc[0] > 0 == table["history_weight"].iloc[3]
    early = storms.model.predict(listing[:6], storms.folder)
    assert early["wind_speed"].to_numpy() == pytest.approx(
        storms.expected["wind_speed"][:6], abs=1e-6
    )
    for key in ("notes", "doubts"):
        assert any("training has too" in note for note in storms.metrics[key])


def test_a_continued_storm_and_an_unusual_cadence_are_noted(storms):
    listing = pd.read_csv(storms.folder / "test_set_features.csv")
    assert (
        "continue the training storm(s) tr2"
        in storms.model.predict(listing, storms.folder).attrs["notes"][1]
    )
    listing["Relative Time"] //= 60
    for model in (storms.model, skyfold.Model("cyclone")):
        with pytest.raises(InputError, match=r"looks like minutes.*--extrapolate"):
            model.predict(listing[3:], storms.folder)
    notes = storms.model.predict(listing[3:], storms.folder, extrapolate=True).attrs["notes"]
    assert "180 s apart, against 10,800 s in training" in notes[1]
    assert "te0: counted as new" in notes[2]
    with pytest.raises(skyfold.InputError, match="the images' folder"):
        storms.model.predict(listing)


def test_a_lone_frame_has_a_category_and_an_interval_and_noise_has_neither(storms, tmp_path):
    frame = shutil.copy(next((storms.folder / "train").glob("*_004.jpg")), tmp_path / "seen.jpg")
    noise = np.random.default_rng(0).integers(256, size=(366, 366), dtype=np.uint8)
    Image.fromarray(noise).save(tmp_path / "noise.png")
    found, said = command(storms, frame, tmp_path / "noise.png")
    assert "estimated alone" in said
    assert found["wind_speed"].isna().tolist() == [False, True]
    assert found["problem"][1] == "not an infrared image"
    assert found["lower"][0] < found["wind_speed"][0] < found["upper"][0]
    assert found["category"][0] in ("TD", "TS", "H1", "H2", "H3", "H4", "H5")


def test_many_frames_are_measured_in_parallel_to_the_same_result(storms, tmp_path, monkeypatch):
    originals = sorted((storms.folder / "train").glob("*.jpg"))[:10]
    copies = [shutil.copy(originals[n % 10], tmp_path / f"copy{n:03}.jpg") for n in range(500)]
    few, many = (storms.model.predict(*some)["wind_speed"] for some in (copies[:10], copies))
    assert many.tolist() == pytest.approx(few.tolist() * 50, abs=1e-6)
    copies[250].write_bytes(b"")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(skyfold.InputError, match=r"copy250\.jpg: the file is empty"):
        storms.model.predict(".")


def test_a_model_of_grey_frames_reads_a_colour_one(storms, tmp_path):
    frame = shutil.copy(next((storms.folder / "train").glob("*_004.jpg")), tmp_path / "grey.jpg")
    draw_mcidas(to_kelvin(kelvin_map(frame, Camera(False)))).save(tmp_path / "colour.png")
    grey, colour = storms.model.predict(frame, tmp_path / "colour.png")["wind_speed"]
    assert colour == pytest.approx(grey, abs=10)


def test_tracks(birds):
    assert_reproduced(birds, command(birds, birds.folder / "test.csv")[0])
    lone = birds.model.predict(pd.read_csv(birds.folder / "test.csv")[:1])
    assert lone[birds.expected.columns].to_numpy().sum() == pytest.approx(1)
    sample = pd.read_csv(birds.folder / "sample_submission.csv", dtype={0: str}, index_col=0)
    assert (list(sample.index), list(sample)) == (list(birds.expected.index), list(birds.expected))


def test_an_edited_label_of_a_track_leaves_the_features_current(birds, tmp_path):
    project = birds.copy(tmp_path / "copy")
    table = project.folder / "train.csv"
    table.write_text(table.read_text().replace(",Gulls,", ",Birds of Prey,", 1))
    said = project.run("submit", "--dry-run").stdout
    assert "assign folds" in said and "tracks" not in said and "join features" not in said


def test_table_rows_and_what_is_unusual_in_them(plants):
    assert_reproduced(plants, command(plants, plants.folder / "test.csv")[0])
    rows = pd.read_csv(plants.folder / "train.csv", dtype={"plant": str})[:4]
    rows.loc[1, "light"], rows.loc[2, "soil"], rows.loc[3, "water"] = 40, "peat", np.nan
    assert plants.model.predict(rows)["unusual_features"].tolist() == ["", "light", "soil", "water"]


def test_a_time_that_the_model_does_not_use_may_be_absent_or_ambiguous(plants):
    row = pd.read_csv(plants.folder / "test.csv")[:1]
    for changed in (row.drop(columns="seen"), row.assign(seen="03.11.2023")):
        assert plants.model.predict(changed).equals(plants.model.predict(row))


def test_a_model_holds_no_file_that_runs_code(plants, storms, birds):
    for project in (plants, storms, birds):
        files = [path for path in (project.folder / "moved").rglob("[!.]*") if path.is_file()]
        data = {".json", ".npz", ".txt", ".parquet", ".csv", ".jpg"}
        assert {path.suffix for path in files} <= data


def test_mistakes(plants):
    test = plants.folder / "test.csv"
    for words, expected in (
        ([plants.folder, test, "-o", "x.csv"], "not a saved model"),
        ([plants.folder / "moved", test, "-o", test], "is one of the inputs"),
        ([plants.folder / "moved", test, "-o", test.with_name("train.csv")], "holds other data"),
        ([plants.folder / "moved", test, test, "-o", "x.csv"], "in the input twice"),
        ([plants.folder / "moved", test, "-o", "x.xlsx"], "name a .csv or .parquet"),
        (["cyclone", test, "--track", test, "--track", test, "-o", "x.csv"], "given twice"),
        ([plants.folder / "moved", "nowhere.csv", "-o", "x.csv"], "no such file"),
    ):
        result = CliRunner().invoke(app, ["predict", *map(str, words)])
        assert result.exit_code == 1 and expected in result.output


def test_compare_shows_the_setting_and_a_paired_difference(plants):
    plants.run("submit", "--set", "tasks.task.use=[constant]")
    said = plants.call("skyfold", "compare").stdout
    assert "models.constant.blend: False -> True" in said and "models.ridge: only in A" in said
    assert "on 240 shared rows" in said and "A is better" in said


def test_a_column_in_other_units_stops_a_prediction_and_a_run_unless_accepted(plants, tmp_path):
    rows = plant_table(20, 1, seed=3)
    rows = rows.assign(light=1000 * rows["light"])
    with pytest.raises(InputError, match=r"'light' is typically .* --extrapolate"):
        plants.model.predict(rows)
    found = plants.model.predict(rows.assign(soil=None), extrapolate=True)
    assert "'light'" in found.attrs["notes"][0]
    assert found["unusual_features"].str.contains("soil").all()

    project = Project(tmp_path).configure(plant_task(tmp_path))
    rows.to_csv(tmp_path / "test.csv", index=False)
    assert "test.csv: 'light' is typically" in project.refusal()
    project.run("check", "--set", "tasks.task.extrapolate=true")
