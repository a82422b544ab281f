"""Each way of installing gives a `skyfold run` that works in an empty folder."""

import json
import os
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from projects import Project, plant_task

pytestmark = pytest.mark.system

DEMO_TASKS = ("demo_storms", "demo_birds")
WAYS_TO_BUILD_ON = {
    "module": """
module sky:
    snakefile: skyfold.SNAKEFILE
    config: config

use rule * from sky as sky_*
""",
    "include": "include: skyfold.SNAKEFILE",
}
USER_SNAKEFILE = """
import skyfold

configfile: "config.yaml"

rule mine:
    input: "results/task/submission.csv"
    output: "mine.csv"
    shell: "cp {{input}} {{output}}"

{skyfold}
"""


def call(*command, cwd=None):
    # PYTHONPATH could hide a file that the installation lacks. Without bytecode, every job
    # would compile its libraries again.
    unset = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
    env = {key: value for key, value in os.environ.items() if key not in unset}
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
    folder = tmp_path_factory.mktemp("venv") / "my environment"
    call(sys.executable, "-m", "venv", folder)
    return folder / "bin"


@pytest.fixture(scope="module")
def wheel(venv, checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(venv / "pip", "wheel", "--no-deps", "--wheel-dir", folder, checkout)
    (built,) = folder.glob("*.whl")
    return built


def install(venv, checkout, source):
    call(venv / "pip", "uninstall", "--yes", "skyfold")
    call(venv / "pip", "install", "--no-compile", "-c", checkout / "envs" / "lock.txt", source)


def lowest_versions(checkout):
    """A pin for each runtime dependency, at its declared lower bound."""
    project = tomllib.loads((checkout / "pyproject.toml").read_text())["project"]
    for needed in map(Requirement, project["dependencies"]):
        (bound,) = (each.version for each in needed.specifier if each.operator == ">=")
        if not needed.marker or needed.marker.evaluate():
            yield f"{needed.name}=={bound}"


def test_a_wheel_runs_the_demo(venv, checkout, wheel, empty):
    install(venv, checkout, wheel)
    assert_demo_finished(empty, call(venv / "skyfold", "run", cwd=empty))
    assert list(venv.parent.glob("lib/*/site-packages/skyfold/_project/config/slurm/config.yaml"))


@pytest.mark.parametrize("way", WAYS_TO_BUILD_ON)
def test_a_users_snakefile_builds_on_the_wheel(venv, checkout, wheel, empty, tmp_path, way):
    install(venv, checkout, wheel)
    project = Project(empty).configure(plant_task(empty, use=["ridge"], schemes=["day"], folds=2))
    (empty / "Snakefile").write_text(USER_SNAKEFILE.format(skyfold=WAYS_TO_BUILD_ON[way]))
    # Plain Snakemake cannot run a script with an interpreter that has a space in its path.
    link = tmp_path / "environment"
    link.symlink_to(venv.parent)
    call(link / "bin" / "python", "-m", "snakemake", "mine.csv", "--cores", "all", cwd=empty)
    assert (empty / "mine.csv").read_bytes() == project.submission
    assert len(project.submission.splitlines()) == len(
        (empty / "test.csv").read_text().splitlines()
    )


def test_the_lowest_declared_versions_work(checkout, wheel, empty, tmp_path):
    call(sys.executable, "-m", "venv", tmp_path / "lowest")
    pip, skyfold = (tmp_path / "lowest" / "bin" / name for name in ("pip", "skyfold"))
    call(pip, "install", "--quiet", "--no-compile", wheel, *lowest_versions(checkout))
    assert_demo_finished(empty, call(skyfold, "run", cwd=empty))

    for task in DEMO_TASKS:
        results, output = empty / "results" / task, empty / f"{task}.csv"
        call(skyfold, "predict", results / "model", results / "simulated/test.csv", "-o", output)
        submission = (results / "submission.csv").read_text()
        assert len(output.read_text().splitlines()) == len(submission.splitlines())
    assert "layout: table" in call(skyfold, "init", "table")
    assert "predict" in call(skyfold, "--help")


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
    for name in ("numpy", "scipy", "pandas", "scikit-learn", "lightgbm", "catboost", "shapely"):
        assert installers[name] != "pip", name
