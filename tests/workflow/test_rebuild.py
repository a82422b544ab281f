"""What reruns after each kind of change, under `skyfold run` and under plain Snakemake."""

import os
import shutil
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image
from projects import ROOT, Project, rules

from skyfold.demo.storms import write_grey_storms

MODELS = {"constant": {"blend": False}, "ridge": {"penalty": 3}}
RECIPE = "features: [dvorak]\nschemes: [storm]\nmodels: {ridge: {}}\n"
TASK = {"layout": "nasa", "data": "data", "recipe": "recipe.yaml", "models": MODELS}

RIDGE, CONSTANT = "fit_model/ridge/seed0-part0", "fit_model/constant/seed0-part0"
FROM_SUBMISSION = {"write_submission", "score_model", "write_manifest"}
FROM_BLEND = {"blend_models", *FROM_SUBMISSION}
FROM_CALIBRATION = {"fit_calibrators", *FROM_BLEND}
FROM_MODELS = {RIDGE, CONSTANT, *FROM_CALIBRATION}

pytestmark = pytest.mark.xdist_group("rebuild")


def shard(name):
    return {f"decode_frames/coldness-{name}", f"measure_frames/coldness-{name}"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("built")).configure(TASK, shard_rows=9)
    (project.folder / "recipe.yaml").write_text(RECIPE)
    write_grey_storms(project.folder / "data", storms=3, frames_per_storm=6)
    project.run("submit")
    return project


@pytest.fixture
def project(built, tmp_path):
    """A copy in another folder, which in itself must make nothing due."""
    return built.copy(tmp_path / "dépôt 2")


def rerun(project):
    """The jobs that `skyfold run` runs, once plain Snakemake is seen to plan the same."""
    listing = project.snakemake("submit", "--dry-run").stdout
    planned = {
        line.split("/logs/")[1].removesuffix(".log")
        for line in listing.splitlines()
        if line.strip().startswith("log: results/task/logs/")
    }
    ran = project.jobs_run_by(lambda: project.run("submit"))
    assert ran == planned
    return ran


def edit_table(project, name, change):
    path = project.folder / "data" / f"{name}.csv"
    change(pd.read_csv(path)).to_csv(path, index=False)


def install_copy(project):
    """Another installation of the same version, which the test may then edit."""
    top = project.folder / "installed"
    shutil.copytree(ROOT / "src", top / "src", copy_function=shutil.copyfile)
    for name in ("rules", "scripts", "config", "profiles"):
        shutil.copytree(ROOT / name, top / name, copy_function=shutil.copyfile)
    shutil.copyfile(ROOT / "Snakefile", top / "Snakefile")
    project.env["PYTHONPATH"] = str(top / "src")
    return top / "src" / "skyfold"


def append(path, text):
    path.write_text(path.read_text() + text)


def test_touching_every_file_reinstalling_and_commenting_rerun_nothing(project):
    package = install_copy(project)
    append(package / "cyclone" / "dvorak.py", '\n# A remark.\n"""And a docstring."""\n')
    for number, path in enumerate(sorted(project.folder.rglob("*"))):
        os.utime(path, (2e9 + number, 2e9 + number))
    assert rerun(project) == set()
    assert "nothing to do" in project.run("submit", "--dry-run").stdout


def test_new_bytes_in_an_image_with_an_older_mtime(project):
    image = sorted((project.folder / "data" / "train").glob("*.jpg"))[0]
    Image.open(image).rotate(90).save(image)
    os.utime(image, (1, 1))
    assert "because the images changed" in project.run("submit", "--dry-run").stdout
    assert rerun(project) == {*shard("train-000"), "join_features/train", *FROM_MODELS}


def test_added_frames_alone_are_decoded_and_give_the_bytes_of_a_fresh_run(project):
    first = sorted((project.folder / "data" / "train").glob("*.jpg"))[0]
    shutil.copy(first, first.with_name("new_000.jpg"))
    for name, row in (("features", ["new_000", "new", 0, 1]), ("labels", ["new_000", 40])):
        edit_table(
            project,
            f"training_set_{name}",
            lambda t, r=row: pd.concat([pd.DataFrame([r], None, t.columns), t]),
        )
    assert rerun(project) == {
        *shard("train-002"),
        "join_features/train",
        "assign_folds",
        *FROM_MODELS,
    }

    grown = project.submission
    shutil.rmtree(project.results)
    project.configure(TASK, job_seconds=0, keep_maps=False)
    project.run("submit", "--cores", "1")
    assert project.submission == grown
    assert len([job for job in project.logs() if job.startswith("fit_model/ridge")]) == 5
    assert not list(project.results.glob("maps/*"))
    assert rerun(project) == set()


def test_a_training_label(project):
    edit_table(
        project,
        "training_set_labels",
        lambda t: t.assign(**{t.columns[1]: t.iloc[:, 1] + (t.index == 0)}),
    )
    assert rerun(project) == {"assign_folds", *FROM_MODELS}


def test_the_test_rows(project):
    edit_table(project, "test_set_features", lambda table: table[:-1])
    assert rerun(project) == {*shard("test-000"), "join_features/test", *FROM_SUBMISSION}


def test_a_parameter_even_without_snakemakes_own_records(project):
    shutil.rmtree(project.folder / ".snakemake")
    project.configure({**TASK, "models": {**MODELS, "ridge": {"penalty": 9}}}, shard_rows=9)
    said = project.run("submit", "--dry-run").stdout
    assert (
        "fit model (ridge/seed0-part0), because the setting model.penalty changed from 3.0 to 9.0"
        in said
    )
    ran = project.jobs_run_by(lambda: project.snakemake("results/task/submission.csv"))
    assert ran == {RIDGE, "fit_calibrators", "blend_models", "write_submission"}


def test_a_new_seed_and_a_new_model_on_new_features(project):
    models = {
        "constant": {"blend": False, "seeds": [0, 1]},
        "ridge": MODELS["ridge"],
        "areas": {"kind": "constant", "features": ["cloud_area"]},
    }
    project.configure({**TASK, "models": models}, shard_rows=9)
    ran = rerun(project)
    fits = {job for job in ran if job.startswith("fit_model")}
    assert fits == {"fit_model/constant/seed1-part0", "fit_model/areas/seed0-part0"}
    assert rules(ran - fits) == {"measure_frames", "join_features", *FROM_CALIBRATION}


def test_blend_settings(project):
    project.configure({**TASK, "blend": "rank"}, shard_rows=9)
    assert rerun(project) == FROM_BLEND
    assert "blend: mean -> rank" in project.call("skyfold", "compare").stdout


def test_a_module(project):
    package = install_copy(project)
    for unused in ("radar/flock.py", "cyclone/structure.py", "learn/models/xgboost.py"):
        append(package / unused, "\nEDITED = True\n")
    append(package / "learn" / "novelty.py", "\nEDITED = True\n")
    assert rerun(project) == FROM_BLEND
    append(package / "cyclone" / "dvorak.py", "\nEDITED = True\n")
    said = project.run("submit", "--dry-run").stdout
    assert "measure frames (3 jobs" in said and "the module skyfold.cyclone.dvorak changed" in said
    assert "decode frames" not in said and "assign folds" not in said


def test_a_librarys_version(project):
    for name in ("catboost", "imbalanced_learn"):
        about = Path(project.folder, "site", f"{name}-99.dist-info", "METADATA")
        about.parent.mkdir(parents=True)
        about.write_text(f"Name: {name}\nVersion: 99\n")
    project.env["PYTHONPATH"] = str(project.folder / "site")
    said = project.run("submit", "--dry-run").stdout
    assert "library imbalanced-learn changed" in said and "catboost" not in said
    assert rerun(project) == FROM_MODELS


def test_forcing_a_stage_runs_it_alone(project):
    ran = project.jobs_run_by(lambda: project.run("features", "--force"))
    assert rules(ran) == {"measure_frames", "join_features"} and len(ran) == 5
    assert rerun(project) == set()


def test_a_submission_does_not_outlive_its_test_set(project):
    (project.folder / "data" / "test_set_features.csv").unlink()
    assert rerun(project) == {"score_model", "write_manifest"}
    assert not (project.results / "submission.csv").exists()
