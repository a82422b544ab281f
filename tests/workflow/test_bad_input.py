"""Each fault gets one line that names the file, the row and the cause."""

import pandas as pd
import pytest
from projects import Project, plant_task

from skyfold.demo.storms import write_grey_storms
from skyfold.demo.tracks import write_tracks


def edit(path, change):
    table = pd.read_csv(path, dtype=str)
    changed = change(table)
    (table if changed is None else changed).to_csv(path, index=False)


def set_cell(column, row, value):
    def change(table):
        table.loc[row, column] = value(table) if callable(value) else value

    return change


@pytest.mark.parametrize(
    ("file", "change", "expected"),
    [
        ("train.csv", lambda t: t.drop(columns="height"), ["train.csv", "height"]),
        ("test.csv", lambda t: t.drop(columns="water"), ["test.csv", "'water'", "'ignore'"]),
        ("train.csv", set_cell("plant", 5, "00001"), ["train.csv, line 7", "already on line 3"]),
        ("train.csv", lambda t: t.assign(height=""), ["train.csv", "height"]),
        ("train.csv", set_cell("light", 3, "dim"), ["train.csv, line 5", "dim"]),
        ("train.csv", lambda t: t.assign(height=["Plant", "weed"] * 120), ["class 'Plant'", "id"]),
        ("train.csv", lambda t: t.assign(height=t["height"] + " cm"), ["seldom repeats", "unit"]),
        ("train.csv", lambda t: t.assign(height=7), ["whole numbers", "target_type"]),
        ("train.csv", lambda t: t.assign(seen="2024-05-13"), ["'day' needs at least 2", "has 1"]),
    ],
)
def test_a_faulty_table(tmp_path, file, change, expected):
    project = Project(tmp_path).configure(plant_task(tmp_path, schemes=["day"]))
    edit(tmp_path / file, change)
    message = project.refusal()
    assert all(part in message for part in expected), message


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (set_cell("trajectory", 4, "01ZZ"), "line 6"),
        (set_cell("trajectory_time", 4, "[0, 1]"), "line 6"),
        (lambda table: table.drop(columns="trajectory_time"), "trajectory_time"),
        (set_cell("bird_group", 4, "Gull"), "line 6: unknown class 'Gull'; did you mean 'Gulls'?"),
    ],
)
def test_a_faulty_track(tmp_path, change, expected):
    write_tracks(tmp_path, train=40, test=5, days=3)
    edit(tmp_path / "train.csv", change)
    message = Project(tmp_path).configure({"layout": "aicup", "data": "."}).refusal("maps")
    assert "train.csv" in message and expected in message


@pytest.mark.parametrize(
    ("damage", "expected"),
    [
        (lambda path: path.unlink(), "no image"),
        (lambda path: path.write_bytes(path.read_bytes()[:2000]), "cut short"),
        (lambda path: path.write_text("<html>Not found</html>"), "not a JPEG"),
    ],
)
def test_a_faulty_image_stops_the_run_before_any_job(tmp_path, damage, expected):
    write_grey_storms(tmp_path, storms=2, frames_per_storm=2)
    name = pd.read_csv(tmp_path / "training_set_features.csv").iloc[1, 0]
    damage(next(tmp_path.rglob(f"{name}.jpg")))
    project = Project(tmp_path).configure({"layout": "nasa", "data": "."})
    message = project.refusal()
    assert all(part in message for part in ("training_set_features.csv, line 3", name, expected))
    assert not project.logs()


@pytest.mark.parametrize(
    ("assignment", "expected"),
    [
        ("result=out", "unknown key 'result'; did you mean 'results'?"),
        ("tasks.task.recipie=default", "tasks.task: unknown key 'recipie'; did you mean 'recipe'?"),
        ("tasks.task.recipe=publshed", "'publshed'; choose from default"),
        (
            "tasks.task.models.lightgbm.tree=5",
            "lightgbm: unknown key 'tree'; did you mean 'trees'?",
        ),
        ("tasks.Task.folds=3", "unknown task 'Task'; did you mean 'task'?"),
        ("tasks.task.ignore=size", "write [size]"),
        ("tasks.task.models.ridge.class_weights={Yes: 3}", "in quotes"),
        ("tasks.task.models.lightgbm.n_estimators=5", "choose from trees, rate"),
        ("tasks.task.models.ridge.trees=5", "'trees' is not a setting of ridge"),
        ("tasks.task.models.ridge.resample=adasyn", "'resample' does not apply"),
        ("tasks.task.features=[flock]", "the feature set 'flock' needs a 'position'"),
        ("tasks.task.folds=1", "folds: Input should be greater than or equal to 2, not 1"),
        ("tasks.task.data=here", "'data' is not a key of layout table"),
        ("tasks.task.test=nowhere.csv", "nowhere.csv: no such file"),
        ("folds", "expected key=value"),
    ],
)
def test_a_faulty_config(plants, assignment, expected):
    message = plants.refusal("--set", assignment)
    assert expected in message


def test_times_in_hours_are_refused(tmp_path):
    write_grey_storms(tmp_path, storms=2, frames_per_storm=2)
    edit(
        tmp_path / "training_set_features.csv",
        lambda t: t.assign(**{t.columns[2]: t.iloc[:, 2].astype(float) / 3600}),
    )
    assert (
        "must be in seconds"
        in Project(tmp_path).configure({"layout": "nasa", "data": "."}).refusal()
    )


def test_plain_snakemake_gives_the_same_short_message(plants):
    done = plants.snakemake("--config", "result=out", check=False)
    assert done.returncode == 1
    assert "did you mean 'results'?" in done.stderr and "Traceback" not in done.stderr


@pytest.fixture(scope="module")
def plants(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plants")
    return Project(folder).configure(plant_task(folder))
