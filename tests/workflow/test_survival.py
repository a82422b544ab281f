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
    # Killing only the parent leaves its jobs running beside the next run's.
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
