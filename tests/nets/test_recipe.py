"""The networks through the real commands, on a few simulated storms."""

import os
import re

import pandas as pd
import pytest
from projects import Project, rules

from skyfold.config.inventory import Inventory
from skyfold.config.recipes import resolve
from skyfold.config.schema import Task
from skyfold.demo.storms import write_grey_storms
from skyfold.errors import InputError
from skyfold.model.predict import Model

pytestmark = pytest.mark.xdist_group("alexnet_recipe")

TASK = {
    "layout": "nasa",
    "data": "data",
    "recipe": "alexnet",
    "folds": 2,
    "feature_options": {"pixels": {"side": 32}},
    "every_model": {"steps": 3, "batch": 4, "rotations": 1},
    "models": {"global": {"seeds": [0, 1]}, "distributed": {"least_storms": 2}},
}

JOINED = TASK | {
    "recipe": "default",
    "schemes": ["storm"],
    "models": {"global": {"kind": "alexnet", "seeds": [0, 1]}},
}

WITHOUT_TORCH = """
from importlib.machinery import PathFinder

find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *rest: None if name == "torch" else find(name, *rest)
"""


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("alexnet")).configure(TASK)
    write_grey_storms(project.folder / "data", storms=4, frames_per_storm=5)
    project.output = project.run().stdout
    return project


def assert_predicts_its_submission(project):
    predicted = Model(project.results / "model").predict(project.folder / "data" / "test")
    submitted = pd.read_csv(project.results / "submission.csv")
    assert predicted["wind_speed"].tolist() == pytest.approx(submitted["wind_speed"].tolist())


def test_each_member_has_a_job_that_shows_progress_and_leaves_no_checkpoint(finished):
    assert {f"fit_model/global/seed{seed}-part0" for seed in (0, 1)} <= set(finished.logs())
    log = (finished.results / "logs" / "fit_model" / "global" / "seed0-part0.log").read_text()
    assert "step 3 of 3" in log and "on the storms for stopping" in log
    assert not list(finished.results.glob(".state/checkpoints/**/*.pt"))


def test_the_submission_is_the_global_ensembles(finished):
    scores = finished.metrics["schemes"]["storm"]
    assert scores["ensemble"] == scores["models"]["global"] != scores["models"]["distributed"]
    assert_predicts_its_submission(finished)


def test_the_output_has_the_papers_table_the_merged_categories_and_grad_cam(finished):
    assert "share an expert" in finished.output
    assert 0 <= finished.metrics["distributed"]["distributed"]["f1"] <= 1
    page = (finished.results / "report.html").read_text()
    assert "Relative RMSE" in page
    assert set(re.findall(r'alt="(median|member \d)"', page)) == {"median", "member 1", "member 2"}


def test_the_distributed_model_is_shipped_on_request_without_training_again(finished, tmp_path):
    project = finished.copy(tmp_path / "copy").configure({**TASK, "use": ["distributed"]})
    assert "fit_model" not in rules(project.jobs_run_by(lambda: project.run("submit")))
    scores = project.metrics["schemes"]["storm"]
    assert scores["ensemble"] == finished.metrics["schemes"]["storm"]["models"]["distributed"]
    assert project.submission != finished.submission
    assert_predicts_its_submission(project)


def test_only_jobs_that_train_a_network_ask_for_a_gpu(finished):
    [log] = finished.folder.glob("**/.snakemake/log/*.log")
    jobs = (job.partition("\n\n")[0] for job in log.read_text().split("rule fit_model:")[1:])
    asked = {re.search(r"model=(\w+)", job)[1]: re.search(r"gpu=(\d)", job)[1] for job in jobs}
    assert asked == {"constant": "0", "global": "1", "distributed": "1"}


@pytest.mark.parametrize(
    ("models", "cause"),
    [
        ({"ridge": {}}, "'pixels' is for alexnet"),
        ({"global": {"features": ["structure"]}}, "the features of alexnet are"),
        ({"global": None}, "needs a 'gate'"),
    ],
)
def test_a_network_that_cannot_work_is_refused(finished, models, cause):
    with pytest.raises(InputError, match=cause):
        resolve(
            "task", Task(**{**TASK, "models": models}), Inventory.load(finished.results / "inputs")
        )


def test_a_network_among_other_models_takes_all_frames(finished):
    task = Task(**{**JOINED, "models": {"alexnet": {}}})
    models = resolve("task", task, Inventory.load(finished.results / "inputs")).main.models
    assert models["alexnet"].features == ["pixels", "earlier_pixels"]
    assert models["alexnet"].blend and models["lightgbm"].blend


def test_without_the_extra_the_rest_runs_and_with_it_a_network_joins_them(finished, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_TORCH)
    project = finished.copy(tmp_path / "copy")
    path = [str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])]
    bare = Project(project.folder, {"PYTHONPATH": os.pathsep.join(path)})
    assert "[nets]" in bare.refusal()
    predict = ("skyfold", "predict", bare.results / "model", "data/test", "-o", "out.csv")
    assert "[nets]" in bare.call(*predict, check=False).stderr
    # A whole run would remove the networks' fits, which the next one uses again.
    bare.configure({**JOINED, "use": ["lightgbm"]}).run("oof")

    project.configure({**JOINED, "use": ["lightgbm", "global"]})
    assert "fit_model" not in rules(project.jobs_run_by(lambda: project.run("submit")))
    assert {"global", "lightgbm"} <= set(Model(project.results / "model").members)
    assert_predicts_its_submission(project)

    bare.configure({**JOINED, "use": ["lightgbm"]}).run()
