"""A contest's own metric, template, folds and weights; given models; honest searches."""

import numpy as np
import pandas as pd
import pytest
from projects import Project, plant_table, plant_task, rules
from sklearn.metrics import mean_absolute_error, roc_auc_score

import skyfold
from skyfold.config.loading import load_config
from skyfold.errors import InputError
from skyfold.layouts.copies import originals
from skyfold.layouts.intake import take_in
from skyfold.layouts.staging import Staging
from skyfold.learn.splits import with_folds
from skyfold.model.submission import as_submission, in_form


def read(path):
    return pd.read_csv(path, dtype={"plant": "str"})


def test_own_folds_weights_metric_and_a_given_model(tmp_path):
    task = plant_task(tmp_path, fold="part", weight="w", metric="mae", use=["ridge", "theirs"])
    train, test = read(tmp_path / "train.csv"), read(tmp_path / "test.csv")
    train = train.assign(part=np.arange(240) % 12, w=np.arange(240) % 5)
    train.loc[train["w"] == 0, "height"] = 1000.5
    train.to_csv(tmp_path / "train.csv", index=False)
    guess = {"oof": train.assign(fold=train["part"]), "test": test}
    for name, rows in guess.items():
        rows = rows.assign(guess=20.5 + 2 * rows["light"] - rows["water"])
        rows.filter(["plant", "guess", "fold"])[::-1].to_csv(
            tmp_path / f"{name}_p.csv", index=False
        )
    given = {"kind": "given", "oof": "oof_p.csv", "test": "test_p.csv"}
    project = Project(tmp_path).configure(task | {"models": {"theirs": given}})
    said = project.run().stdout
    assert "MAE" in said and "your folds held out" in said and "must be the task's" in said

    scores, oof = (
        project.metrics["schemes"]["fold"],
        pd.read_parquet(project.results / "oof.parquet"),
    )
    assert scores["folds"] == 12 and list(project.metrics["schemes"]) == ["fold"]
    expected = mean_absolute_error(train["height"], oof["height"], sample_weight=train["w"])
    assert project.metrics["headline"]["value"] == pytest.approx(expected) and expected < 0.3
    assert scores["models"]["theirs"]["mae"]["value"] == pytest.approx(0.5, abs=0.1)
    assert (read(project.results / "submission.csv")["height"] - test["height"]).abs().mean() < 0.4

    read(tmp_path / "oof_p.csv")[1:].to_csv(tmp_path / "oof_p.csv", index=False)
    assert "oof_p.csv: lacks 1 of the task's rows" in project.refusal()


def test_forward_learns_from_earlier_days_only(tmp_path):
    task = plant_task(tmp_path, schemes=["forward"], use=["ridge", "extra_trees"])
    project = Project(tmp_path).configure(task | {"models": {"extra_trees": {"trees": 5}}})
    project.run()
    before = pd.read_parquet(project.results / "oof.parquet")["height"]
    assert before[:40].isna().all() and before[40:].notna().all() and project.metrics["rows"] == 200

    train = read(tmp_path / "train.csv")
    train.loc[120:, "height"] += 100
    train.to_csv(tmp_path / "train.csv", index=False)
    project.run("ensemble")
    after = pd.read_parquet(project.results / "oof.parquet")["height"]
    assert after[:160].equals(before[:160]) and (after - before)[160:].mean() > 15


def test_a_search_pays_for_choosing_and_keeps_its_candidates(tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(120, 6)), columns=list("abcdey")).round(3)
    table.assign(y=(table["y"] > 0).astype(int)).to_csv(tmp_path / "train.csv", index_label="id")
    task = {"layout": "table", "train": "train.csv", "id": "id", "target": "y", "metric": "auc"}
    task |= {"target_type": "class", "use": ["ridge"], "folds": 4, "final_calibration": "none"}
    task |= {"variants": {"calibrated": {"final_calibration": "temperature"}}}
    search = {"models.ridge.columns": [[name] for name in "abcd"]}
    project = Project(tmp_path).configure(task | {"search": search})
    assert project.run().stdout.count("Choosing on the other folds scores") == 2

    found, oof = (
        project.metrics["search"]["ridge"],
        pd.read_parquet(project.results / "oof.parquet"),
    )
    assert found["nested"] == pytest.approx(roc_auc_score(table["y"] > 0, oof["1"]))
    assert found["nested"] == pytest.approx(project.metrics["headline"]["value"])
    assert found["nested"] < found["naive"]
    shipped = skyfold.Model(project.results / "model").members["ridge"][0]
    assert shipped.encoder.numbers == found["settings"]["columns"]

    search["models.ridge.columns"].append(["e"])
    ran = project.configure(task | {"search": search}).jobs_run_by(lambda: project.run("oof"))
    assert len(ran) == 1 and rules(ran) == {"fit_model"}


def checked(folder, **keys):
    task = {"layout": "table", "train": "train.csv", "id": "id", "target": "y", **keys}
    task = load_config({"tasks": {"t": task}}).tasks["t"]
    return take_in(task.source() | {"metric": task.metric}, {}, Staging(folder / "inputs"))


@pytest.mark.parametrize(
    ("labels", "template", "metric", "written"),
    [
        ("0 1", "0.5 0.5", None, [0.75, 0.4]),
        ("0 1", "0 0", "auc", [0.75, 0.4]),
        ("0 1", "0 0", "accuracy", ["1", "0"]),
        ("0 1", "0 1", None, ["1", "0"]),
        ("2 10", "0.5 0.5", None, [0.75, 0.4]),
        ("no yes", "no no", None, ["yes", "no"]),
        ("no yes", "0.1 0.1", "f1", [0.75, 0.4]),
        ("3 7", "1 1", "mae", [1, 0]),
        ("3 7", "1.0 1.0", "mae", [0.75, 0.4]),
    ],
)
def test_the_submission_has_the_templates_form(
    tmp_path, monkeypatch, labels, template, metric, written
):
    monkeypatch.chdir(tmp_path)
    rows = pd.DataFrame({"id": list("abcd"), "x": [0.5, 1.5, 2.5, 3.5], "y": labels.split() * 2})
    rows.to_csv("train.csv", index=False)
    rows[:2].drop(columns="y").to_csv("test.csv", index=False)
    pd.DataFrame({"ID": list("ab"), "answer": template.split()}).to_csv(
        "submission_format.csv", index=False
    )
    kind = "number" if metric == "mae" else "class"
    about = checked(tmp_path, test="test.csv", target_type=kind, metric=metric).description
    predicted = np.array([[0.25, 0.75], [0.6, 0.4]])[:, int(kind == "number") :]
    assert about.classes in ([], labels.split())
    found = in_form(as_submission(rows["id"][:2], predicted, about), about)
    assert found.to_dict("list") == {"ID": ["a", "b"], "answer": written}


def test_copies_share_a_fold_so_random_labels_score_at_chance(tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(100, 3)).round(3), columns=list("abc"))
    table = table.assign(y=random.choice(["u", "v"], 100)).sample(400, replace=True, random_state=0)
    table.reset_index(drop=True).to_csv(tmp_path / "train.csv", index_label="id")
    task = {"layout": "table", "train": "train.csv", "id": "id", "target": "y", "folds": 4}
    project = Project(tmp_path).configure(task | {"use": ["extra_trees"]})
    assert "repeat another's features" in project.run("ensemble").stdout
    assert project.metrics["headline"]["value"] < 0.7


def test_rows_that_agree_by_chance_are_no_copies():
    random = np.random.default_rng(0)
    labels = pd.Series(random.integers(0, 2, 2000))
    assert originals(pd.DataFrame(random.integers(0, 4, (2000, 5))), labels) is None
    wide = pd.DataFrame(random.integers(0, 4, (500, 20)))
    assert list(originals(pd.concat([wide, wide[:2]]), labels[:502])[-3:]) == [499, 0, 1]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"metric": "auc"}, "does not score a number"),
        ({"weight": "light"}, "must be a number from 0 up"),
        ({"fold": "soil", "group": "size"}, "the same group is in another fold"),
    ],
)
def test_what_cannot_work_is_refused(tmp_path, monkeypatch, keys, message):
    monkeypatch.chdir(tmp_path)
    plant_table().to_csv("train.csv", index=False)
    with pytest.raises(InputError, match=message):
        checked(tmp_path, id="plant", target="height", **keys)


def test_tripled_rows_of_whole_numbers_are_copies():
    random, thrice = np.random.default_rng(0), np.tile(np.arange(200), 3)
    people = pd.DataFrame(random.integers(0, 55, (200, 2))).iloc[thrice]
    found = originals(people, pd.Series(random.integers(0, 2, 200)[thrice]))
    assert (found == found[thrice]).all()


@pytest.mark.parametrize("seed", range(5))
def test_forward_keeps_time_in_order_where_groups_link_days(seed):
    random = np.random.default_rng(seed)
    rows = pd.DataFrame({"time": (np.arange(240) + 0.5) * 4320, "label": 1.0})
    rows["group"] = rows.index.astype("str")
    first = random.integers(0, 140)
    rows.loc[[first, first + 90], "group"] = "linked"
    found = with_folds(rows, {"forward": 8}, [], None)
    assert found["forward_fold"].is_monotonic_increasing
    assert found["forward_fold"].diff().max() == 1
