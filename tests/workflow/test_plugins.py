"""The plug-in that the manual shows, and what a saved model does without it or after an edit."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import yaml
from projects import ROOT, Project, plant_task

PAGE = (ROOT / "docs" / "plugins.md").read_text()
PLUGIN = "\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL))

pytestmark = pytest.mark.xdist_group("plugins")


def write_signals(path, count, seed):
    random = np.random.default_rng(seed)
    with path.open("w") as file:
        for row, level in enumerate(random.uniform(1, 9, count).round(2).tolist()):
            values = random.normal(level, 0.1, 20).tolist()
            print(json.dumps({"id": f"{seed}-{row}", "level": level, "values": values}), file=file)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins")
    (folder / "mine.py").write_text(PLUGIN)
    write_signals(folder / "signals.jsonl", 80, seed=0)
    write_signals(folder / "new.jsonl", 10, seed=1)
    config = yaml.safe_load(re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1])
    [task] = config.pop("tasks").values()
    task["models"]["constant"] = {"blend": False, "features": ["columns"]}
    task |= {"use": None, "recipe": "bare.yaml"}
    project = Project(folder, own_process=True).configure(task, **config)
    (folder / "bare.yaml").write_text("folds: 3\n")
    project.run()
    return project


@pytest.fixture
def project(built, tmp_path):
    return built.copy(tmp_path / "copy")


def predict(project, *options):
    command = ("skyfold", "predict", "results/task/model", "new.jsonl", "-o", "out.csv")
    return project.call(*command, *options, check=False)


def edit(project, old, new):
    assert old in PLUGIN
    (project.folder / "mine.py").write_text(PLUGIN.replace(old, new))


def test_its_layout_feature_set_and_model_train_and_predict(project):
    assert project.metrics["headline"]["value"] < 0.5
    assert "mine.py" in json.loads((project.results / "manifest.json").read_text())["code"]
    assert predict(project, "--plugin", "mine.py").returncode == 0
    truth = pd.read_json(project.folder / "new.jsonl", lines=True)["level"]
    assert pd.read_csv(project.folder / "out.csv")["level"].tolist() == pytest.approx(truth, abs=1)


def test_the_saved_model_asks_for_it_and_does_not_import_it(project):
    edit(project, "import numpy as np", "open('imported', 'w')")
    assert "of the plug-in mine.py; give it with --plugin" in predict(project).stderr
    assert not (project.folder / "imported").exists()


def test_an_edit_reruns_what_uses_it_and_the_old_model_refuses_other_features(project):
    edit(project, "np.log1p(", "np.sqrt(")
    refusal = predict(project, "--plugin", "mine.py").stderr
    assert "the code of its features has changed: log_mean" in refusal
    said = project.run("--dry-run").stdout
    assert "add context (train/logs), because the plug-in mine.py changed" in said
    assert "nearest/seed0" in said and "constant/seed0" not in said and "assign folds" not in said


def test_the_model_still_opens_after_an_edit_that_changes_no_feature(project):
    edit(project, "np.log1p(", "(lambda values: np.log(1 + values))(")
    assert predict(project, "--plugin", "mine.py").returncode == 0


def test_a_feature_sets_support_is_tracked(project):
    edit(project, 'builds_on=("columns",)', 'builds_on=("columns",), support="log_mean"')
    assert "add context (lone/logs)" in project.run("--dry-run").stdout


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('{"logs":', '{"flock":', "mine.py: the feature set 'flock' exists already"),
        ("import numpy as np", "import numbpy", "ModuleNotFoundError"),
        ('("columns",)', '("colums",)', "did you mean 'columns'?"),
        ('"context", logs', '"context", lambda c: c', "at the top level"),
    ],
)
def test_a_faulty_plugin_gets_one_line(project, old, new, message):
    edit(project, old, new)
    assert message in project.refusal()


def test_a_feature_set_alone_from_a_package_beside_the_plugin(tmp_path):
    (tmp_path / "helpers").mkdir()
    (tmp_path / "helpers" / "__init__.py").write_text("from .core import pressure")
    code = "def pressure(c): return (101300 {} 20 * c.features['light']).to_frame('pressure')"
    (tmp_path / "helpers" / "core.py").write_text(code.format("+"))
    (tmp_path / "mine.py").write_text(
        "from helpers import pressure\nfrom skyfold.config.feature_sets import FeatureSet\n"
        "FEATURE_SETS = {'air': FeatureSet('context', pressure, builds_on=('columns',))}"
    )
    task = plant_task(tmp_path, features=["air"], use=["constant"], schemes=["day"], folds=2)
    project = Project(tmp_path, own_process=True).configure(task, plugins=["mine.py"])
    project.run("submit")
    (tmp_path / "helpers" / "core.py").write_text(code.format("- 1 *"))
    assert "the module helpers.core changed" in project.run("submit", "--dry-run").stdout
    command = ("predict", "results/task/model", "test.csv", "-o", "out.csv", "--plugin", "mine.py")
    assert "pressure no longer" in project.call("skyfold", *command, check=False).stderr
