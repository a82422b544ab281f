"""Frames that cannot be judged get no wind, and change no other frame's."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from projects import Project

from skyfold import Model
from skyfold.demo.storms import write_grey_storms

pytestmark = pytest.mark.xdist_group("problems")
BLACK = Image.new("L", (366, 366))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("problems")
    write_grey_storms(folder / "data", storms=3, frames_per_storm=8)
    for name in ("train/tr0_003", "test/te0_000", "test/te0_004"):
        BLACK.save(folder / "data" / f"{name}.jpg")
    task = {"layout": "nasa", "data": "data", "use": ["kernel"], "schemes": ["storm"]}
    project = Project(folder).configure(task)
    project.said = project.run().stdout
    return project


def test_they_are_counted_and_neither_fitted_nor_scored(project):
    for told in (project.said, " ".join(project.metrics["doubts"])):
        assert "1 of 24 train frames cannot be judged" in told
    assert project.metrics["not_judged"] == {"train": 1, "test": 2}
    assert (project.metrics["rows"], project.metrics["test"]["rows"]) == (23, 6)
    assert "tr0_003" not in set(pd.read_parquet(project.results / "folds.parquet")["id"])
    assert sum(each["rows"] for each in project.metrics["by_category"].values()) == 23


def test_only_the_submission_has_a_number_for_them(project):
    predictions = pd.read_csv(project.results / "predictions.csv")
    blank = predictions[["wind_speed", "lower", "upper", "category"]].isna()
    assert blank.all(axis=1).equals(predictions["problem"].notna())
    assert blank.any(axis=1).tolist() == [at in (0, 4) for at in range(8)]
    winds = pd.read_csv(project.results / "submission.csv")["wind_speed"]
    assert winds[0] == pytest.approx(pd.read_parquet(project.results / "folds.parquet")["y"].mean())
    assert winds[4] == predictions["wind_speed"][3]


def test_they_never_enter_the_history(project):
    model, data = Model(project.results / "model"), project.folder / "data"
    table = pd.read_csv(data / "test_set_features.csv")
    with_them = model.predict(table, data).dropna(subset="wind_speed")
    without = model.predict(table.drop([0, 4]), data)
    assert with_them["wind_speed"].tolist() == without["wind_speed"].tolist()
    written = pd.read_csv(project.results / "predictions.csv")["wind_speed"].dropna()
    assert without["wind_speed"].tolist() == pytest.approx(written.tolist())


@pytest.mark.parametrize(
    ("shape", "problem"), [((366, 366), "not an infrared"), ((30, 30, 3), "not an infrared")]
)
def test_noise_and_colour_pictures_get_a_cause(project, tmp_path, shape, problem):
    noise = np.random.default_rng(0).integers(20, 235, shape, np.uint8)
    Image.fromarray(noise).resize((366, 366)).save(tmp_path / "other.png")
    [row] = Model(project.results / "model").predict(tmp_path / "other.png").itertuples()
    assert np.isnan(row.wind_speed) and problem in row.problem
