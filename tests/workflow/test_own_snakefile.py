"""Skyfold's rules within a user's workflow, under Snakemake's default settings."""

import pandas as pd
import pytest
from projects import Project, plant_task

WAYS = {
    "module": """
module sky:
    snakefile: skyfold.SNAKEFILE
    config: config

use rule * from sky as sky_*
""",
    "include": "include: skyfold.SNAKEFILE",
}

SNAKEFILE = """
import skyfold
configfile: "config.yaml"

rule all:
    input: "mine.txt"

{way}

rule make_training_data:
    input: "train.csv"
    output: "made.csv"
    shell: "cp {{input}} {{output}}"

rule use_results:
    input: "results/task/submission.csv", "results/task/model"
    output: "mine.txt"
    shell: "cp {{input[0]}} {{output}}"
"""


def new_project(folder, snakefile):
    task = plant_task(folder, use=["constant"], schemes=["day"], folds=2) | {"train": "made.csv"}
    (folder / "Snakefile").write_text(snakefile)
    return Project(folder).configure(task)


def mean_of_mine(project, *options):
    project.call("snakemake", "--cores", "all", *options)
    return pd.read_csv(project.folder / "mine.txt")["height"].mean()


@pytest.mark.parametrize("way", WAYS)
def test_a_users_rules_make_the_data_and_read_the_results(tmp_path, way):
    project = new_project(tmp_path, SNAKEFILE.format(way=WAYS[way]))
    train = pd.read_csv(tmp_path / "train.csv")
    assert mean_of_mine(project) == pytest.approx(train["height"].mean())
    assert "Nothing to be done" in project.call("snakemake", "--cores", "all").stderr

    train.assign(height=train["height"] + 1).to_csv(tmp_path / "train.csv", index=False)
    assert mean_of_mine(project) == pytest.approx(train["height"].mean() + 1)


def test_a_user_replaces_a_rules_input(tmp_path):
    replacing = """
use rule assign_folds from sky as sky_assign_folds with:
    input:
        checked=rules.sky_assign_folds.input.checked,
        rows=rules.sky_assign_folds.input.rows,
        usable=rules.sky_assign_folds.input.usable,
        labels="labels.parquet",
"""
    project = new_project(tmp_path, SNAKEFILE.format(way=WAYS["module"] + replacing))
    pd.DataFrame({"label": [7.5] * 240}).to_parquet(tmp_path / "labels.parquet")
    assert mean_of_mine(project) == 7.5
