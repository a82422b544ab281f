"""The commands, configs and code that the docs show."""

import re
import shlex

import pytest
import yaml
from projects import ROOT, Project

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
    project = Project(tmp_path_factory.mktemp("demo"), own_process=True)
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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_configs_are_valid_and_links_lead_somewhere(page):
    for config in map(yaml.safe_load, blocks(page, "yaml")):
        if "tasks" in config and "plugins" not in config:
            assert load_config(config).tasks
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
