"""Data as people save it gives the submission of the clean data."""

import pandas as pd
from PIL import Image
from projects import Project, plant_task, rules

from skyfold.demo.storms import write_storms
from skyfold.demo.tracks import write_tracks

RIDGE = {"use": ["ridge"], "schemes": ["day"], "folds": 2}


def from_a_spreadsheet(path, numbers):
    table = pd.read_csv(path, dtype=str)
    for name in table.columns.intersection(numbers):
        table[name] = table[name].str.replace(".", ",")
    table.columns = table.columns.str.upper().str.replace("_", " ")
    text = table.to_csv(sep=";", index=False, lineterminator="\r\n")
    path.write_text(f"Field notes\r\n\r\n{text}\r\n;;;\r\n", encoding="utf-8-sig", newline="")


def submissions(project, resave):
    project.run("submit")
    clean = project.submission
    resave()
    project.run("submit")
    return clean, project.submission


def test_a_table(tmp_path):
    project = Project(tmp_path).configure(plant_task(tmp_path, "size", **RIDGE))

    def resave():
        train = pd.read_csv(tmp_path / "train.csv", dtype=str)
        train.loc[::7, "size"] = " " + train["size"].str.upper()
        train.loc[::5, "soil"] = train["soil"].str.title()
        local = pd.to_datetime(train["seen"], utc=True).dt.tz_convert("Asia/Tokyo")
        train.assign(seen=local).to_csv(tmp_path / "train.csv", index=False)
        for name in ("train.csv", "test.csv"):
            from_a_spreadsheet(tmp_path / name, ["light", "water", "noise", "height"])

    clean, resaved = submissions(project, resave)
    assert clean == resaved
    assert clean.startswith(b"plant,mid,small,tall\n10000,")


def test_tracks_and_ids_with_leading_zeros(tmp_path):
    write_tracks(tmp_path, train=90, test=20, days=3)
    (tmp_path / "sample_submission.csv").unlink()
    test = pd.read_csv(tmp_path / "test.csv", dtype=str)
    test["track_id"] = "00" + test["track_id"]
    test.to_csv(tmp_path / "test.csv", index=False)
    project = Project(tmp_path).configure({"layout": "aicup", "data": ".", **RIDGE})

    def resave():
        (tmp_path / "test.csv").unlink()
        test.assign(trajectory="\\x" + test["trajectory"]).to_parquet(tmp_path / "Test.parquet")
        train = pd.read_csv(tmp_path / "train.csv", dtype=str)
        (tmp_path / "train.csv").unlink()
        lowered = {name: train[name].str.lower() for name in ("trajectory", "bird_group")}
        train.assign(**lowered).to_csv(tmp_path / "train.csv.gz", sep="\t", index=False)

    clean, resaved = submissions(project, resave)
    assert clean == resaved
    assert clean.splitlines()[1].startswith(b"00")


def test_frames_as_png_give_the_models_the_same_input(tmp_path):
    write_storms(tmp_path / "data", frames_per_storm=10)
    task = {"layout": "ioai", "data": "data", "recipe": "published", "schemes": ["day"]}
    # These two sets share the name of a column.
    task |= {"features": ["dvorak", "structure"], "folds": 2}
    project = Project(tmp_path).configure(task)
    project.run("submit")
    tables = [project.results / "folds.parquet", *project.results.glob("features/*.parquet")]
    clean = [path.read_bytes() for path in tables]

    from_a_spreadsheet(tmp_path / "data" / "train.csv", [])
    for path in (tmp_path / "data").rglob("*.jpg"):
        Image.open(path).save(path.with_suffix(".PNG"))
        path.unlink()
    assert "decode_frames" in rules(project.jobs_run_by(lambda: project.run("features", "folds")))
    assert len(tables) == 3 and [path.read_bytes() for path in tables] == clean
