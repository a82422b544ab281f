"""The page of `skyfold predict --report`."""

import json
import re
import shutil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from report.pages import STORED, wind_farm_model

import skyfold
from skyfold import wording
from skyfold.cli.predict import predict
from skyfold.config.description import Description
from skyfold.errors import InputError
from skyfold.model import new_page
from skyfold.model.saved_policy import POLICY, read_held_out, summarise, write_policy
from skyfold.radar.policy import Policy
from skyfold.report.chart import TimeAxis
from skyfold.report.traffic import traffic_section

pytestmark = pytest.mark.xdist_group("report")


def text_of(page):
    return " ".join(re.sub("(?s)<style>.*</style>|<.*?>", "", page.read_text()).split())


@pytest.mark.parametrize(
    ("task", "shown"),
    [("plants", "with a median of"), ("storms", "data:image/jpeg"), ("birds", "km north")],
)
def test_a_page_changes_no_prediction_and_replaces_an_earlier_one(tmp_path, task, shown):
    model, inputs, page = (
        STORED / task / "model",
        [STORED / task / "input.csv"],
        tmp_path / "a.html",
    )
    predict(model, inputs, tmp_path / "plain.csv")
    for _ in range(2):
        predict(model, inputs, tmp_path / "drawn.csv", report=page)
    assert (tmp_path / "plain.csv").read_bytes() == (tmp_path / "drawn.csv").read_bytes()
    assert shown in page.read_text()
    assert "<script" not in page.read_text()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("page.pdf", "name a .html"),
        ("input.html", "one of the inputs"),
        ("own.html", "not a page of predictions"),
        ("own.html/page.html", "not a folder"),
        ("long" * 62 + ".html", "cannot be written"),
        ("o.csv/page.html", "the other's folder"),
    ],
)
def test_a_wrong_page_is_refused_before_the_model_is_opened(tmp_path, name, cause):
    (tmp_path / "own.html").write_text("mine")
    with pytest.raises(InputError, match=cause):
        predict(tmp_path, [tmp_path / "input.html"], tmp_path / "o.csv", report=tmp_path / name)
    assert (tmp_path / "own.html").read_text() == "mine"


def test_a_page_that_fails_leaves_the_predictions(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(new_page, "render_page", fail)
    model, data = STORED / "plants" / "model", STORED / "plants" / "input.csv"
    with pytest.raises(OSError, match="No space"):
        predict(model, [data], tmp_path / "o.csv", report=tmp_path / "page.html")
    assert [path.name for path in tmp_path.iterdir()] == ["o.csv"]
    assert len(pd.read_csv(tmp_path / "o.csv")) == len(pd.read_csv(data))


def test_the_actions_on_the_page_are_those_of_the_predictions(page, predicted):
    table, shown = pd.read_csv(predicted / "new birds.csv"), page("new birds")["sections"]
    counts = pd.crosstab(table["most_likely"], table["action"])[["curtail", "alert", "log"]]
    rows = shown["actions"]["rows"][1 : len(counts) + 1]
    assert {name: list(map(int, cells)) for name, *cells in rows} == counts.T.to_dict("list")
    assert f"curtail for {counts['curtail'].sum()} tracks" in shown["actions"]["text"]
    assert "are turbines" in shown["map"]["text"]
    assert shown["traffic"]["rows"][0][:3] == ["Class", "0 to 25 m", "25 to 50 m"]


def test_python_draws_the_actions_too_even_if_nothing_is_curtailed(tmp_path):
    model, page = wind_farm_model(tmp_path), tmp_path / "page.html"
    settings = model / "policy" / "policy.json"
    settings.write_text(settings.read_text().replace("0.15", "1"))
    skyfold.Model(model).predict(STORED / "birds" / "input.csv", report=page)
    assert "curtail for 0 tracks" in page.read_text()


def test_the_traffic_by_height_keeps_tracks_without_a_height():
    hours = pd.to_datetime(["2024-05-01 06:00"] * 3 + ["2024-05-01 07:00"] * 3)
    lines = {"hour": hours, "from_m": [0, 50, None] * 2, "per_km_hour": [1, 2, 3, 3, 4, 5]}
    table = pd.DataFrame(lines | {"class": "gull", "tracks": 1, "area_km2": 4})
    means = traffic_section(table)["means"].loc["gull"]
    assert means.to_dict() == {"0 to 50 m": 2, "from 50 m": 3, "unknown": 4}


def test_names_stay_text_and_frames_with_a_problem_are_counted(tmp_path):
    from PIL import Image

    shutil.copy(STORED / "storms" / "te0_002.jpg", tmp_path / "good.jpg")
    Image.new("L", (366, 366)).save(tmp_path / "blank.jpg")
    lines = {"image_id": ["good", "blank"], "storm_id": "<i>ana", "relative_time": [0, 1800]}
    model, page = skyfold.Model(STORED / "storms" / "model"), tmp_path / "page.html"
    model.predict(pd.DataFrame(lines), tmp_path, report=page)
    assert "&lt;i&gt;ana" in page.read_text()
    assert "<i>ana" not in page.read_text()
    assert "1 could not be judged" in page.read_text()
    model.predict(tmp_path / "good.jpg", report=page)
    assert "Frames without a storm and a time" in page.read_text()
    model.predict(tmp_path / "blank.jpg", report=page)
    assert "<img" not in page.read_text()


def test_thousands_of_tracks_and_a_lone_one_make_small_pages(tmp_path):
    tracks = pd.read_csv(STORED / "birds" / "input.csv")
    model, page = skyfold.Model(STORED / "birds" / "model"), tmp_path / "page.html"
    many = tracks.sample(3000, replace=True, random_state=0).assign(track_id=range(3000))
    model.predict(many, report=page)
    assert wording.TRAFFIC_CAUTION in page.read_text()
    assert page.stat().st_size < 400_000
    model.predict(tracks[:1], report=page)
    assert "It cannot be counted" in page.read_text()


@pytest.mark.parametrize("task", ["storms", "birds", "plants"])
def test_a_saved_model_keeps_the_held_out_scores_of_its_run(results, task):
    scores = skyfold.Model(results / task / "model").info.scores
    metrics = json.loads((results / task / "metrics.json").read_text())
    headline = metrics["headline"]
    assert scores["value"] == pytest.approx(headline["value"])
    assert scores["units"] == metrics["schemes"][headline["scheme"]]["units"]


def test_the_page_opens_with_the_models_score_or_says_that_it_has_none(project, results, tmp_path):
    model, page = skyfold.Model(results / "birds" / "model"), tmp_path / "page.html"
    model.predict(project.folder / "birds" / "train.csv", report=page)
    for words in ("from train.csv", "On 3 days", f"scored {model.info.scores['value']:.3f}"):
        assert words in text_of(page)
    old = STORED.with_name("format-1") / "plants"
    skyfold.Model(old / "model").predict(old / "input.csv", report=page)
    assert "saved without its scores" in text_of(page)


def test_a_rules_record_leaves_out_the_warm_up_and_is_on_the_page(tmp_path):
    # The four kites of the warm-up are missed, and the four later ones are caught.
    ids, folds = list("abcdefgh"), np.arange(8) // 2
    start, chance = 1000.0 * np.arange(8), np.repeat([0.0, 1], 4)
    tables = {
        "folds": {"id": ids, "label": "kite", "forward_unit": folds, "forward_fold": folds},
        "oof": {"id": ids, "gull": 1 - chance, "kite": chance},
        "exposure": {"exposure": 1.0, "start": start, "end": start + 20},
    }
    for name, columns in tables.items():
        pd.DataFrame(columns, ids).to_parquet(tmp_path / name)
    inputs = SimpleNamespace(**{name: tmp_path / name for name in tables})
    about = Description("table", "id", "kind", ["gull", "kite"])
    about.headers = [[name, name] for name in tables["oof"]]
    policy = Policy(curtail_from=0.5, protection={"gull": 0, "kite": 1})
    found = summarise(read_held_out(inputs, about, "forward", policy), policy)
    assert [found["caught"][key] for key in ("value", "rows", "units")] == [1, 4, 2]
    assert (found["tracks"], found["shutdowns"]) == (4, 4)

    model = shutil.copytree(STORED / "birds" / "model", tmp_path / "model")
    write_policy(model / POLICY, Policy(curtail_from=0.5), found)
    skyfold.Model(model).predict(STORED / "birds" / "input.csv", report=tmp_path / "page.html")
    for words in ("caught 100% of 4 protected", "for 25% of the hours", "20 to 250 m", "Geese 0.5"):
        assert words in text_of(tmp_path / "page.html")


def test_a_time_axis_shows_hours_or_dates():
    noon = pd.Timestamp("2018-10-09 12:00").timestamp()

    def texts(*hours):
        return [text for _, text in TimeAxis.over(noon + 3600 * np.array(hours)).ticks(300)]

    assert "12:00" in texts(0)
    assert texts(0, 24) == ["12:00", "18:00", "10 Oct", "06:00", "12:00"]
    assert texts(0, 96) == ["10 Oct", "11 Oct", "12 Oct", "13 Oct"]


def test_a_tracks_winds_are_drawn_and_compared_but_change_no_estimate(tmp_path):
    model, page = skyfold.Model("cyclone"), tmp_path / "page.html"
    frames = sorted((model.folder / "probe" / "inputs").glob("*.jpg"))
    for day in (22, 25):
        for hour, source in enumerate(frames):
            shutil.copy(source, tmp_path / f"2015ep20_4kmirimg_201510{day}0{hour}00.jpg")
    found = []
    for wind in (40, 180):
        times = pd.date_range("2015-10-22", "2015-10-26", freq="6h")
        fixes = {"storm": "2015ep20", "time": times, "lat": 15, "lon": -104, "wind": wind}
        pd.DataFrame(fixes).to_csv(track := tmp_path / "track.csv", index=False)
        found.append(model.predict(*tmp_path.glob("*.jpg"), track=track, report=page))
        rmse = ((found[-1]["wind_speed"] - wind) ** 2).mean() ** 0.5
        assert f"(RMSE) is {rmse:.1f} kt" in text_of(page)
    pd.testing.assert_frame_equal(*found)
    drawn = [page.read_text().count(f'class="{each}"') for each in ("line label", "band model")]
    assert drawn == [1, 2]
    for words in ("for 0% of 4 frames", "to 150 kt", "no earlier ones", "no official"):
        assert words in text_of(page)
