"""Features in plain words."""

import json
import runpy
import subprocess
import sys
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest
from projects import ROOT

from skyfold.config.feature_sets import FEATURE_SETS
from skyfold.config.phrases import Glossary
from skyfold.context import Context
from skyfold.learn.member import IMPORTANCE
from skyfold.radar.weather_columns import KNMI_PREFIX, OPEN_METEO
from skyfold.report.importance import feature_importance

OPTIONS = {
    "structure": [{}, {"trust_middle": True}],
    "history": [{"hours": [0.5, 20], "hindsight": True}],
    "pixels": [{"side": 32, "crop": 64}],
    "earlier_pixels": [{"hours": [3]}],
}


def computed(name, tracks):
    entry = FEATURE_SETS[name]
    if entry.source == "context":
        bases = [computed(base, tracks) for base in entry.builds_on if base != "columns"]
        features = pd.concat(bases, axis=1) if bases else pd.DataFrame(index=[0])
        hour = {start + column: [1.0] for start in ("", KNMI_PREFIX) for column in OPEN_METEO}
        rows = tracks.rows().assign(storm="a")
        source = Context(features, rows, pd.DataFrame({"time": [0.0], **hour}))
    elif entry.source == "points":
        source = tracks
    else:
        kind = np.uint8 if entry.source == "kelvin" else np.uint16
        source = np.random.default_rng(0).integers(100, 220, (261, 261)).astype(kind)
    found = {}
    for options in OPTIONS.get(name, [{}]):
        found |= dict(resolve_name(entry.function)(source, **options))
    return pd.DataFrame(found, index=[0])


@pytest.mark.parametrize("name", [name for name in FEATURE_SETS if name != "columns"])
def test_every_column_has_a_phrase_and_a_unit(name, simulated):
    columns = ["resnet_511"] if name == "resnet18" else list(computed(name, simulated.slice(0, 1)))
    columns += ["track_cnn_0"] * (name == "track_cnn")
    phrases = list(map(Glossary([name]), columns))
    assert [each for each in phrases if not each.unit or {"_", "{"} & set("".join(each))] == []
    assert len(set(phrases)) == len(columns)


def test_own_columns_and_unknown_features_keep_their_names():
    glossary = Glossary(["columns", "calendar", "flock", "a_plugin"], own=["hour"])
    assert [glossary(name) for name in ("hour", "duration")] == [("hour", ""), ("duration", "")]
    assert glossary("hour (calendar)") == ("Hour of the day", "h UTC")
    assert glossary("flock_own_contrast_hour").words.startswith("hour: this track")


def test_a_name_that_two_sets_have_is_told_apart():
    both, default = Glossary(["structure", "dvorak"]), Glossary(["structure"])("eye_score")
    assert both("eye_score (structure)") == default != both("eye_score")
    assert both("eye_score") == Glossary(["dvorak"])("eye_score")


def test_a_look_up_imports_no_pytorch():
    code = "from skyfold.config.phrases import *; import sys; Glossary()('x'); print(*sys.modules)"
    assert "torch" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_the_page_is_current():
    tool = runpy.run_path(str(ROOT / "tools" / "write_features_page.py"))
    assert tool["PAGE"].read_text("utf-8") == tool["page"](), "run tools/write_features_page.py"


def test_a_feature_is_averaged_over_the_models_that_have_it(tmp_path):
    stored = {"a": {"x": 0.3, "y": 0.7}, "b": {"x": 0.6, "z": 0.4}}
    for name, shares in stored.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / IMPORTANCE).write_text(json.dumps({"shares": shares}))
    shares = feature_importance({name: tmp_path / name for name in stored}, 10).shares
    assert list(shares.index) == ["y", "x", "z"]
    assert np.isnan(shares.at["y", "b"])
