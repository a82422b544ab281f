"""Kills, a full disk, damaged results, odd folders and a second run."""

import os
import resource
import signal
import subprocess
import time

import pandas as pd
import pytest
from projects import BIN, Project, plant_task

from skyfold import InputError, Model

pytestmark = pytest.mark.xdist_group("survival")
TASK = {"use": ["ridge"], "schemes": ["day"]}


def new_project(folder):
    return Project(folder).configure(plant_task(folder, **TASK))


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    project = new_project(tmp_path_factory.mktemp("undisturbed"))
    project.run("submit")
    return project


def start(project, **options):
    command = [BIN / "skyfold", "run", "submit", "--configfile", "config.yaml"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(command, cwd=project.folder, start_new_session=True, **pipes, **options)


def wait_for(path, run):
    while not path.exists():
        assert run.poll() is None, run.stdout.read()
        time.sleep(0.01)


def test_kills_at_several_points_lose_nothing(tmp_path, undisturbed):
    project = new_project(tmp_path)
    inputs = {path: path.stat().st_ctime_ns for path in tmp_path.glob("*.csv")}
    # Once only the parent is killed, and its jobs must not get in the next run's way.
    for point, kill in (
        (".draft.inputs", os.killpg),
        ("oof/ridge/seed0-part0/.draft.model", os.kill),
        ("logs/blend_models.log", os.killpg),
    ):
        with start(project) as run:
            wait_for(project.results / point, run)
            if kill is os.kill:
                os.kill(run.pid, signal.SIGSTOP)
                assert "another run is using these results" in project.refusal()
            kill(run.pid, signal.SIGKILL)

    ran = project.jobs_run_by(lambda: project.run("submit"))
    assert ran <= {
        "gather_shards/test/columns",
        "locate_rows/test",
        "join_features/train",
        "join_features/test",
        "publish_model",
        "blend_models",
        "write_submission",
        "score_model",
        "write_manifest",
    }
    assert project.submission == undisturbed.submission
    assert not list(project.results.rglob(".draft.*"))
    assert inputs == {path: path.stat().st_ctime_ns for path in inputs}


def test_writes_that_fail_show_their_cause_and_leave_no_partial_output(tmp_path, undisturbed):
    project = new_project(tmp_path)
    project.run("--dry-run")

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    with start(project, preexec_fn=little_room) as run:
        said = run.stdout.read()
    assert run.returncode == 1 and "File too large" in said
    assert not (project.results / "folds.parquet").exists()
    project.run("submit")
    assert project.submission == undisturbed.submission


def test_a_run_overwrites_nothing_but_its_own_results(tmp_path):
    task = plant_task(tmp_path / "data" / "task", train="data/task/train.csv", test=None)
    assert "which a run rewrites" in Project(tmp_path).configure(task, results="data").refusal()
    project = Project(tmp_path).configure(task)
    (project.results / "model").mkdir(parents=True)
    assert "files that no run made" in project.refusal()
    (project.results / "model").rmdir()
    project.run("--dry-run")
    assert (
        "results on real data" in project.configure({"layout": "ioai", "simulate": True}).refusal()
    )


def test_the_last_good_model_and_the_users_files_outlast_a_rerun(undisturbed, tmp_path):
    project = undisturbed.copy(tmp_path / "copy")
    model, test = project.results / "model", project.folder / "test.csv"
    (model / "notes.txt").write_text("mine")
    before = Model(model).predict(test)
    project.configure(plant_task(project.folder, **TASK, models={"ridge": {"penalty": 1000}}))
    (project.results / "logs" / "blend_models.log").unlink()
    # A shell's background job ignores the signal, and so would its children.
    with start(project, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as run:
        wait_for(project.results / "logs" / "blend_models.log", run)
        os.killpg(run.pid, signal.SIGINT)
        assert "Interrupted" in run.stdout.read()
    pd.testing.assert_frame_equal(Model(model).predict(test), before)
    assert len(pd.read_parquet(project.results / "oof.parquet")) == 240

    project.run("submit")
    assert not Model(model).predict(test).equals(before)
    assert (model / "notes.txt").read_text() == "mine"


def test_every_emptied_result_is_made_again(undisturbed, tmp_path):
    project = undisturbed.copy(tmp_path / "copy")
    results = [p for p in project.results.rglob("*") if p.suffix in (".json", ".parquet", ".npz")]
    for path in results:
        path.write_bytes(b"")
    with pytest.raises(InputError, match=r"damaged.*skyfold run"):
        Model(project.results / "model")
    project.run("submit")
    assert project.submission == undisturbed.submission
    assert [path for path in results if path.exists() and not path.stat().st_size] == []


def test_plain_snakemake_names_a_damaged_file_and_remakes_a_deleted_one(undisturbed, tmp_path):
    project = undisturbed.copy(tmp_path / "copy")
    (project.results / "model" / "model.json").unlink()
    # As an interrupt leaves it.
    (project.folder / ".snakemake/backups/results/task/model").mkdir(parents=True, exist_ok=True)
    assert project.jobs_run_by(lambda: project.snakemake("submit")) == {"publish_model"}
    assert Model(project.results / "model").description.target == "height"
    (project.results / "metrics.json").write_bytes(b"")
    said = project.snakemake("submit", check=False).stderr
    assert "results/task/metrics.json: is damaged; delete it" in said


def test_odd_names_and_other_workflows_profiles_change_nothing(undisturbed, tmp_path):
    task = plant_task(tmp_path / "in {v2}", **TASK)
    task |= {key: f"in {{v2}}/{key}.csv" for key in ("train", "test")}
    project = Project(tmp_path).configure(task, results="out {v2} <a>")
    for folder in ("default", "profiles/default"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "profiles/default/config.yaml").write_text("executor: elsewhere\n")
    project.run("out {v2} <a>/task/folds.parquet", "--keep-going")
    assert "out {v2} <a>/task" in project.run("submit").stdout
    assert (tmp_path / "out {v2} <a>/task/submission.csv").read_bytes() == undisturbed.submission
