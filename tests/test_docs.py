"""The commands, configs and code that the docs show."""

import re
import shlex
import shutil

import pandas as pd
import pytest
import yaml
from projects import ROOT, Project

from skyfold import InputError, Model
from skyfold.demo.storms import write_grey_storms
from skyfold.config.loading import load_config

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

pytestmark = pytest.mark.xdist_group("docs")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def run_commands(project, page):
    lines = [line for block in blocks(page, "console") for line in block.splitlines()]
    commands = [shlex.split(line, comments=True) for line in lines if line.startswith("skyfold ")]
    assert commands
    return [project.call(*command).stdout for command in commands if ">" not in command]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("demo"))
    project.said = run_commands(project, ROOT / "README.md")
    return project


def test_the_readmes_tour(demo):
    first, *later = demo.said
    scores = [line for line in first.splitlines() if "RMSE" in line or "mAP" in line]
    assert len(scores) >= 4 and all("simulated" in line for line in scores)
    members = {path.name for path in demo.folder.glob("results/demo_birds/model/members/*/0/*")}
    assert {"lightgbm.txt", "catboost.cbm", "xgboost.ubj"} <= members
    assert any("paired 95% interval" in said for said in later)


def test_the_page_on_using_a_model(demo):
    page = ROOT / "docs" / "predict.md"
    assert all("Wrote" in said for said in run_commands(demo, page))
    demo.call("python", "-c", "\n".join(blocks(page, "python")))


def test_the_contributors_page_adds_a_feature_set_and_a_model(tmp_path):
    page = ROOT / "docs" / "contributing.md"
    for name in ("src", "rules", "scripts", "config", "profiles"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "Snakefile", tmp_path)
    files = re.findall(r"`(src/\S+\.py)`", page.read_text())
    for new, code in zip(files[::2], blocks(page, "python"), strict=True):
        (tmp_path / new).write_text(code)
    for registry, line in zip(files[1::2], blocks(page, "text"), strict=True):
        text = (tmp_path / registry).read_text()
        (tmp_path / registry).write_text(
            re.sub(r"(?m)^((?:KINDS|FEATURE_SETS) = \{\n)", rf"\1{line}", text)
        )

    write_grey_storms(tmp_path / "data", storms=2, frames_per_storm=6)
    task = {"layout": "nasa", "data": "data", "features": ["coldest"], "use": ["nearest"]}
    task["models"] = {"nearest": {"neighbours": 1}}
    project = Project(tmp_path, {"PYTHONPATH": str(tmp_path / "src")}).configure(task)
    project.run("submit")
    assert list(project.metrics["schemes"]["storm"]["models"]) == ["nearest"]
    assert "coldest_kelvin" in (project.results / "model" / "model.json").read_text()
    winds = pd.read_csv(tmp_path / "data" / "training_set_labels.csv")["Wind Speed"]
    assert pd.read_csv(project.results / "submission.csv")["wind_speed"].isin(winds).all()
    with pytest.raises(InputError, match="unknown kind of model 'nearest'"):
        Model(project.results / "model")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_configs_are_valid_and_links_lead_somewhere(page):
    for config in map(yaml.safe_load, blocks(page, "yaml")):
        if "tasks" in config:
            assert load_config(config).tasks
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
