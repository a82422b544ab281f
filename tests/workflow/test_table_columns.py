"""What the check makes of a user's columns."""

import numpy as np
import pandas as pd
import pytest
from projects import Project, plant_table, plant_task

from skyfold.config.inventory import Inventory


@pytest.fixture(scope="module")
def taken_in(tmp_path_factory):
    folder = tmp_path_factory.mktemp("columns")
    task = plant_task(folder, "size", test=None, position={"lon": "light", "lat": "water"})
    table, random = plant_table(), np.random.default_rng(0)
    table["record"] = 5000 + random.permutation(len(table))
    table["photo"] = table["plant"] + ".jpg"
    table["genotype"] = random.choice(["AA", "Aa", "aa"], len(table))
    table["reading"] = 1.7e9 + np.arange(len(table)) % 7 / 4
    table["size"] = table["size"].astype(str).mask(table.index == 0, "giant")
    table.to_csv(folder / "train.csv", index=False)
    project = Project(folder).configure(task)
    project.planned = project.run("--dry-run").stdout
    project.notes = " ".join(Inventory.load(project.results / "inputs").notes)
    project.features = pd.read_parquet(project.results / "inputs" / "train.parquet").iloc[:, 1:]
    return project


def test_identifiers_are_no_features(taken_in):
    assert list(taken_in.features) == ["light", "water", "noise", "soil", "genotype", "reading"]
    assert "(identifiers): record, photo" in taken_in.notes


def test_what_tells_rows_apart_survives(taken_in):
    assert taken_in.features["genotype"].nunique() == 3
    assert np.diff(taken_in.features["reading"][:7]) == pytest.approx(0.25)


def test_rows_far_apart_get_the_models_for_rows_without_a_flock(taken_in):
    assert "no flock context" in taken_in.notes
    assert "extra_trees" in taken_in.planned and "flock" not in taken_in.planned


def test_a_class_with_one_row_is_pointed_out(taken_in):
    assert "no fold can learn: giant" in taken_in.notes


def test_real_weather_joins_a_table(real_data, tmp_path):
    weather = {"knmi": str(real_data / "weather" / "knmi_277_hourly.txt")}
    task = plant_task(tmp_path, "size", test=None, weather=weather)
    table = plant_table()
    table.assign(seen=table["seen"] - pd.Timedelta(days=200)).to_csv(
        tmp_path / "train.csv", index=False
    )
    project = Project(tmp_path).configure(task)
    project.run("features")
    joined = pd.read_parquet(project.results / "features" / "train.parquet")
    assert joined.filter(like="wind_speed").notna().all(axis=None) and len(joined.columns) > 10
