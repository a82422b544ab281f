"""The page of `skyfold predict --report`."""

import shutil

import pandas as pd
import pytest
from report.pages import STORED, wind_farm_model

import skyfold
from skyfold import wording
from skyfold.cli.predict import predict
from skyfold.errors import InputError
from skyfold.model import new_page
from skyfold.report.traffic import traffic_section

pytestmark = pytest.mark.xdist_group("report")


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


def test_a_tracks_winds_are_drawn_but_change_no_estimate(tmp_path):
    model, page = skyfold.Model("cyclone"), tmp_path / "page.html"
    frames = model.folder / "probe" / "inputs"
    for hour, source in enumerate(sorted(frames.glob("*.jpg"))):
        shutil.copy(source, tmp_path / f"2015ep20_4kmirimg_201510220{hour}00.jpg")
    found = []
    for wind in (40, 120):
        times = ["2015-10-22 00:00", "2015-10-22 06:00"]
        fixes = {"storm": "2015ep20", "time": times, "lat": 15, "lon": -104, "wind": wind}
        pd.DataFrame(fixes).to_csv(track := tmp_path / "track.csv", index=False)
        found.append(model.predict(*tmp_path.glob("*.jpg"), track=track, report=page))
        assert 'class="line label"' in page.read_text()
    pd.testing.assert_frame_equal(*found)
