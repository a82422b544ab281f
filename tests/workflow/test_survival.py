"""Kills, a full disk and a second run."""

import os
import resource
import signal
import subprocess
import time

import pytest
from projects import BIN, Project, plant_task

pytestmark = pytest.mark.xdist_group("survival")
TASK = {"use": ["ridge"], "schemes": ["day"]}


def new_project(folder):
    return Project(folder).configure(plant_task(folder, **TASK))


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    project = new_project(tmp_path_factory.mktemp("undisturbed"))
    project.run("submit")
    return project.submission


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
        ("inputs/train.parquet", os.killpg),
        ("oof/ridge/.draft.seed0-part0", os.kill),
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
        "join_features/test",
        "blend_models",
        "write_submission",
        "score_model",
        "write_manifest",
    }
    assert project.submission == undisturbed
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
    assert project.submission == undisturbed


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


def test_snakemakes_options_pass_through_but_cannot_make_a_stale_result_current(tmp_path):
    project = new_project(tmp_path)
    assert project.run("--dag").stdout.rstrip().endswith("}")
    project.run()
    changed = ("--set", "tasks.task.models.ridge.penalty=1000")
    skipping = project.run(
        *changed, "--allowed-rules", "begin", "all", "write_submission", check=False
    )
    assert skipping.returncode and "blend_models is out of date" in skipping.stderr
    assert "write submission" in project.run(*changed, "--dry-run").stdout
