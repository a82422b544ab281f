"""Codes for missing values, and what a model remembers of its training table."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from skyfold.config.loading import load_config
from skyfold.errors import InputError
from skyfold.layouts.base import Request
from skyfold.layouts.intake import take_in
from skyfold.layouts.listed_frames import ListedFrames
from skyfold.layouts.nasa import Nasa
from skyfold.layouts.staging import Staging
from skyfold.layouts.table import OwnTable
from skyfold.model.new_rows import as_files


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def checked(tmp_path):
    def check(text, **keys):
        (tmp_path / "train.csv").write_text(text)
        task = {"layout": "table", "train": "train.csv", "id": "id", "target": "y", **keys}
        source = load_config({"tasks": {"t": task}}).tasks["t"].source()
        return take_in(source | {"metric": None}, {}, Staging(tmp_path / "inputs"))

    return check


@pytest.fixture
def measured(tmp_path):
    def measure(inventory, new):
        if isinstance(new, str):
            (tmp_path / "new.csv").write_text(new)
        with as_files(["new.csv" if isinstance(new, str) else new]) as paths:
            [(rows, sets)] = OwnTable().measure(paths, Request(inventory.description, {}, True))
        return rows.join(sets["columns"])

    return measure


def table(y="1.5", x="2.5", classes=False, start=0):
    labels = ["gull", "tern"] * 10 if classes else np.arange(20) + 0.5
    rows = [f"s{n},{label},{start + n * 1.5}\n" for n, label in enumerate(labels)]
    return f"id,y,x\nfirst,{y},{x}\n" + "".join(rows)


@pytest.mark.parametrize(
    "code",
    [
        *("-999", "−9999", "-999.0", "9999", "99999", "-99.9", "-99.90000153", "1e20", "-32768"),
        *("9.96921e36", "9.969209968386869e+36", "-3.4028235e38", "-1.7976931348623157e308"),
    ],
)
def test_the_message_gives_the_key_that_makes_codes_blanks(checked, code):
    with pytest.raises(InputError, match=r"line 2: .* in 'y', 'x'") as refusal:
        checked(table(code, code))
    stated = str(refusal.value).split("missing: [")[1].split("]")[0]
    assert checked(table(code, code), missing=[stated]).pieces == checked(table("", "")).pieces


def test_real_values_pass(checked):
    checked(table(x=999, start=990))
    checked(table(x=999, start=1005))
    checked(table(x=9999), missing=[])
    with pytest.raises(InputError, match="not 9999"):
        checked(table(-999, 9999), missing=[-999])
    assert checked(table(-999, 9999), missing=[-999, "not 9999"]).unlabelled == 1


@pytest.mark.parametrize("word", ["NA", "n/a", "NaN", "?", "-999"])
def test_a_class_that_may_be_a_gap(checked, word):
    text = table(word, classes=True)
    with pytest.raises(InputError, match=r"missing: \[\]"):
        checked(text)
    assert checked(text, missing=[word]).description.classes == ["gull", "tern"]
    assert word in checked(text, missing=[]).description.classes


def test_new_rows_get_the_codes_of_training_and_no_others(checked, measured, tmp_path):
    trained = checked(table(x=-999), missing=[-999])
    assert measured(trained, "id,x\na,-999.00\n")["x"].isna().all()
    assert measured(trained, pd.DataFrame({"id": [1], "x": [-999]}))["x"].isna().all()
    with pytest.raises(InputError, match=r"new.csv, line 2: .*missing: \[-999, -9999\]"):
        measured(trained, "id,x\na,-9999\n")
    for text in ("id,x\na,9999\n", "id,x,y\na,1,9999\n"):
        (tmp_path / "test.csv").write_text(text)
        with pytest.raises(InputError, match=r"test.csv, line 2: .*9999"):
            checked(table(), test="test.csv")


def test_new_rows_get_the_forms_of_training(checked, measured):
    rows = "".join(f"s{n};{n},5;1.2{n},5;{n}/01/2024\n" for n in range(10, 30))
    trained = checked("id;y;x;day\n" + rows, time="day")
    for text, x in {"a;1.234;01/02/2024": 1234, "a;1,234;01/02/2024": 1.234}.items():
        new = measured(trained, f"id;x;day\n{text}\n")
        assert new["x"][0] == pytest.approx(x)
        assert new["time"][0] == pd.Timestamp("2024-02-01").timestamp()
    assert measured(trained, "id,x,day\na,1.234,01/02/2024\n")["x"][0] == pytest.approx(1.234)


def test_a_frame_may_mix_types(checked, measured):
    trained, frame = checked(table()), pd.DataFrame({"id": [1, "b", 3], "x": [1.5, "2", None]})
    for each in (frame, frame.set_index("id"), frame.astype({"id": "category"})):
        new = measured(trained, each)
        assert new["id"].tolist() == ["1", "b", "3"] and new["x"].sum() == 3.5


@pytest.mark.parametrize(
    ("step", "start", "minutes"),
    [(30, 0, True), (180, 0, True), (60, 90_000, False), (1800, 0, False)],
)
def test_relative_time_in_minutes(monkeypatch, step, start, minutes):
    times = start + step * np.arange(50.0)
    split = SimpleNamespace(
        file="f", rows=pd.DataFrame({"storm": "a", "time": times, "age": times})
    )
    monkeypatch.setattr(ListedFrames, "read", lambda *_: SimpleNamespace(splits={"train": split}))
    if minutes:
        with pytest.raises(InputError, match="looks like minutes"):
            Nasa().read({}, None)
    assert Nasa().read({"extrapolate": minutes}, None).splits["train"] is split
