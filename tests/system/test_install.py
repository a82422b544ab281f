"""Each way of installing gives a `skyfold run` that works in an empty folder."""

import json
import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.system

DEMO_TASKS = ("demo_storms", "demo_birds")


def call(*command, cwd=None):
    # PYTHONPATH could hide a file that the installation lacks.
    env = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_demo_finished(folder, printed):
    assert "simulated" in printed.lower()
    for task in DEMO_TASKS:
        results = folder / "results" / task
        assert json.loads((results / "metrics.json").read_text())["headline"]["value"] > 0
        assert len((results / "submission.csv").read_text().splitlines()) > 1


@pytest.fixture
def empty(tmp_path):
    folder = tmp_path / "mes données"
    folder.mkdir()
    return folder


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    """The programs of a new environment, shared so that the dependencies are installed once."""
    folder = tmp_path_factory.mktemp("venv")
    call(sys.executable, "-m", "venv", folder)
    return folder / "bin"


def install(venv, checkout, source):
    call(venv / "pip", "uninstall", "--yes", "skyfold")
    call(venv / "pip", "install", "--no-compile", "-c", checkout / "envs" / "lock.txt", source)


def test_a_wheel_runs_the_demo(venv, checkout, empty, tmp_path):
    call(venv / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, checkout)
    (wheel,) = tmp_path.glob("*.whl")
    install(venv, checkout, wheel)
    assert_demo_finished(empty, call(venv / "skyfold", "run", cwd=empty))
    assert list(venv.parent.glob("lib/*/site-packages/skyfold/_project/config/slurm/config.yaml"))


def test_an_install_from_git_assigns_folds(venv, checkout, empty):
    install(venv, checkout, f"git+{checkout.as_uri()}")
    call(venv / "skyfold", "run", "folds", cwd=empty)
    for task in DEMO_TASKS:
        assert (empty / "results" / task / "folds.parquet").is_file()


def test_the_conda_environment_runs_the_demo(require, checkout, empty, tmp_path):
    require("micromamba")
    prefix, file = tmp_path / "conda", checkout / "envs" / "environment.yaml"
    call("micromamba", "create", "--yes", "--prefix", prefix, "--file", file)
    inside = ("micromamba", "run", "--prefix", prefix)
    assert_demo_finished(empty, call(*inside, prefix / "bin" / "skyfold", "run", cwd=empty))

    # A bound in environment.yaml that lags pyproject.toml would have pip replace a conda package.
    packages = json.loads(call(*inside, "python", "-m", "pip", "inspect"))["installed"]
    installers = {each["metadata"]["name"].lower(): each.get("installer") for each in packages}
    for name in ("numpy", "scipy", "pandas", "scikit-learn", "lightgbm", "catboost"):
        assert installers[name] != "pip", name
