"""The optional stages, in one real run of two small tasks."""

import json

import numpy as np
import pandas as pd
import pytest
import yaml
from projects import Project, plant_task

from skyfold import Model, read_tracks
from skyfold.config.deployment import Explain
from skyfold.demo.detections import simulate_detections
from skyfold.demo.tracks import write_tracks
from skyfold.layouts.aicup import AiCup
from skyfold.layouts.staging import Staging
from skyfold.model.counterfactuals import MostLikely
from skyfold.model.explanations import RowsToExplain, explain
from skyfold.radar.curtailment import decide_curtailment

pytestmark = pytest.mark.xdist_group("deployment")

TRAINING_TRACKS = 180
RIDGE = {"penalty": 10}
RECIPES = {
    "birds": {
        "features": ["trajectory"],
        "models": {"ridge": RIDGE, "extra_trees": {"trees": 10}},
        "two_stage": {"gate": {"kind": "ridge"}},
        "consensus": True,
        "adapt": True,
        "final_calibration": "temperature",
    },
    "height": {
        "features": ["columns"],
        "models": {"ridge": RIDGE, "second": {"kind": "ridge", "trend": 100}},
    },
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deployment")
    write_tracks(folder / "radar", train=TRAINING_TRACKS, test=60, days=3)
    labels = pd.read_csv(folder / "radar/train.csv")["bird_group"]
    tracks = read_tracks(folder / "radar/train.csv")
    detections = simulate_detections(tracks, labels, clock_s=0.5, pointing_deg=0.5)
    detections.to_csv(folder / "detections.csv", index=False)
    (folder / "turbines.csv").write_text("lon,lat\n6.8,53.45\n6.81,53.45\n")
    tasks = {
        "birds": {
            "layout": "aicup",
            "data": "radar",
            "explain": {"ids": [5, 200], "borderline": 3},
            "curtail": {"turbines": "turbines.csv"},
            "traffic": True,
            "cameras": {"detections": "detections.csv", "tracks": "radar/train.csv"},
        },
        "height": plant_task(folder, explain={"ids": ["00007", "10003"], "top": 2}),
    }
    for name, recipe in RECIPES.items():
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(recipe))
        tasks[name] |= {"recipe": f"{name}.yaml", "schemes": ["day"], "folds": 2}
    (folder / "config.yaml").write_text(yaml.safe_dump({"tasks": tasks}))
    project = Project(folder)
    project.said = project.run("explain", "curtail", "label", "traffic", "report", "--cores", "1")
    return project


@pytest.fixture(autouse=True)
def inside(project, monkeypatch):
    monkeypatch.chdir(project.folder)


def read(name):
    return pd.read_csv(f"results/{name}.csv", dtype={"id": "str", "track_id": "str"})


def features(task):
    return pd.concat(
        pd.read_parquet(f"results/{task}/features/{s}.parquet") for s in ("train", "test")
    )


def sums(attributions):
    blocks = attributions.groupby(["id", "output", "adds_up_to"])
    assert blocks["contribution"].sum().tolist() == pytest.approx(blocks["total"].first().tolist())
    return blocks["contribution"].sum()


def test_attributions_of_a_number_add_up_to_the_submission():
    attributions = read("height/explanations/attributions")
    submitted = Model("results/height/model").predict("test.csv").set_index("plant")["height"]
    assert sums(attributions)["10003", "height", "height"] == pytest.approx(submitted["10003"])
    block = attributions[attributions["split"] == "train"]
    assert block["feature"].iloc[[0, -1]].tolist() == ["(base)", "(other features)"]
    assert set(block["blend_share"]) == {1}


def test_attributions_say_what_they_add_up_to_and_what_they_leave_out():
    attributions, model = read("birds/explanations/attributions"), Model("results/birds/model")
    assert {"5", "200"} <= set(attributions["id"])
    left_out = attributions[attributions["feature"] == "(not attributed)"]
    assert left_out[["models", "blend_share"]].iloc[0].tolist() == ["extra_trees", 0.5]
    table, classes = features("birds"), model.description.classes
    gate, rest = (
        pd.DataFrame(model.members[name][0].predict(table), table.index, classes)
        for name in ("_gate", "ridge")
    )
    logs, totals = np.log(rest.loc[:, rest.any()]), sums(attributions)
    assert totals.index.get_level_values("adds_up_to").nunique() == 2
    for (track, output, scale), total in totals.items():
        if scale == "half the log odds in stage 1":
            assert 1 / (1 + np.exp(-2 * total)) == pytest.approx(gate.loc[track, output])
        else:
            assert total == pytest.approx(logs.loc[track, output] - logs.loc[track].mean())


def changed_rows(changes):
    """For each counterfactual, its first line and the predictions for its split after it."""
    model, training = Model("results/birds/model"), features("birds")[:TRAINING_TRACKS]
    changes = changes[changes["feature"] != "(none found)"]
    assert changes["id"].nunique() >= 2
    for name, lines in changes.groupby("id"):
        line = lines.iloc[0]
        table, rows = model.features(f"radar/{line['split']}.csv")
        for feature, value in zip(lines["feature"], lines["new_value"], strict=True):
            table.loc[name, feature] = np.float32(value)
            assert (training[feature] == np.float32(value)).any()
        assert line["decision"] != line["new_decision"]
        yield line, model.predict_features(table, rows)


def test_counterfactuals_flip_the_shipped_action_with_real_values():
    for line, predicted in changed_rows(read("birds/explanations/counterfactuals")):
        tracks = read_tracks(f"radar/{line['split']}.csv")
        before = Model("results/birds/model").predict(f"radar/{line['split']}.csv")
        for key, predictions in {"decision": before, "new_decision": predicted}.items():
            decided = decide_curtailment(tracks, predictions, Model("results/birds/model").policy)
            assert decided["action"][line["id"]] == line[key]


def test_without_a_policy_counterfactuals_flip_the_most_likely_class():
    model = Model("results/birds/model")
    rows = RowsToExplain(*model.features("radar/train.csv"), np.ones(TRAINING_TRACKS))
    asked, decisions = Explain(borderline=3, margin=1), MostLikely(model.description.classes)
    _, changes = explain(model, {"train": rows}, asked, decisions)
    for line, predicted in changed_rows(changes):
        assert predicted.set_index("track_id")["most_likely"][line["id"]] == line["new_decision"]


@pytest.mark.parametrize(("split", "file"), [("test", "decisions"), ("train", "held_out")])
def test_test_tracks_use_the_model_and_training_tracks_held_out_predictions(split, file):
    predictions = pd.read_parquet("results/birds/oof.parquet")
    if split == "test":
        predictions = Model("results/birds/model").predict("radar/test.csv")
    policy = None if split == "test" else Model("results/birds/model").policy
    expected = decide_curtailment(read_tracks(f"radar/{split}.csv"), predictions, policy)
    written = read(f"birds/curtailment/{file}")
    assert written["risk"].tolist() == pytest.approx(expected["risk"].tolist(), abs=1e-6)
    if split == "test":
        assert list(written["action"]) == list(expected["action"]) == list(predictions["action"])


def test_the_thresholds_count_the_held_out_decisions(project):
    tracks = read("birds/curtailment/held_out").query("exposure > 0")
    actions = tracks[tracks["true_class"].isin(["Birds of Prey", "Geese", "Waders"])]["action"]
    current = read("birds/curtailment/thresholds").set_index("current").loc["curtail"]
    assert current["protected_at_risk"] == len(actions)
    assert current["protected_caught"] >= 0.9 * len(actions)
    caught = f"it catches {(actions == 'curtail').mean():.0%} ("
    assert caught in project.said.stdout
    assert caught in (project.folder / "results/birds/report.html").read_text()


def test_the_traffic_adds_up_to_the_tracks_and_predictions_say_when_and_how_high():
    traffic = read("birds/traffic")
    assert traffic["tracks"].sum() == pytest.approx(TRAINING_TRACKS + 60, abs=0.1)
    assert traffic["tracks"].isna().any()
    found, raw = (
        Model("results/birds/model").predict("radar/test.csv"),
        pd.read_csv("radar/test.csv"),
    )
    assert found["height"].between(raw["min_z"] - 1, raw["max_z"] + 1).all()
    assert (found["time"] >= pd.to_datetime(raw["timestamp_start_radar_utc"], utc=True)).all()


def test_camera_labels_are_right_and_the_layout_reads_them_back(project, tmp_path):
    folder = project.folder / "results/birds/labelled"
    rows = AiCup().read({"layout": "aicup", "data": folder}, Staging(tmp_path)).splits["train"]
    truth = pd.read_csv("radar/train.csv", dtype="str").set_index("track_id")["bird_group"]
    assert (rows.labels["label"].array == truth[rows.rows["id"]].array).mean() > 0.95
    assert 9 < rows.labels["group"].nunique() < len(rows.rows)

    before, after = (
        read_tracks(path).to_arrow() for path in ("radar/train.csv", folder / "train.csv")
    )
    assert after.equals(before.take(rows.rows["id"].astype(int).to_numpy()))

    counts = json.loads((folder / "counts.json").read_text())
    assert counts["labelled"] == len(rows.rows) > 90
    assert counts["detections"]["ambiguous"] > 0
    assert sum(counts["detections"].values()) == len(pd.read_csv("detections.csv"))


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("height.curtail=true", "curtail: needs raw tracks"),
        ("height.explain.ids=[]", "explain: name the rows"),
        ("birds.explain.ids=[5, 999]", "no training or test row has the id '999'"),
        ("birds.curtail.turbines=detections.csv", "detections.csv: no column 'lon'"),
        ("height.use=[kernel]", "explain: needs one of ridge"),
        ("birds.curtail.protection.Gull=1", "did you mean 'Gulls'"),
        ("birds.curtail.protected_from=2", "protected_from"),
        ("birds.final_calibration=none", "needs calibrated probabilities"),
    ],
)
def test_what_cannot_work_is_refused_before_any_job(project, setting, message):
    assert message in project.refusal("--set", f"tasks.{setting}")


def test_curtailment_decodes_the_tracks_even_if_no_feature_does(project, real_data):
    weather = {"knmi": str(real_data / "weather" / "knmi_277_hourly.txt")}
    task = {"layout": "aicup", "data": "../radar", "features": ["weather"], "weather": weather}
    other = Project(project.folder / "other").configure({**task, "curtail": True})
    assert "measure exposure" in other.run("curtail", "--dry-run").stdout
