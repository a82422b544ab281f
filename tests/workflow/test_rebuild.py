"""What reruns after each kind of change, under plain Snakemake with its default settings."""

import os
import shutil
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image
from projects import ROOT, Project, rules

from skyfold.demo.storms import write_grey_storms

MODELS = {"constant": {"blend": False}, "ridge": {"penalty": 3}}
RECIPE = "features: [dvorak]\nschemes: [storm]\nfolds: 2\nmodels: {ridge: {}}\n"
TASK = {"layout": "nasa", "data": "data", "recipe": "recipe.yaml", "models": MODELS}

RIDGE, CONSTANT = "fit_model/ridge/seed0-part0", "fit_model/constant/seed0-part0"
FROM_SUBMISSION = {"write_submission", "score_model", "write_manifest"}
FROM_BLEND = {"blend_models", "publish_model", *FROM_SUBMISSION}
FROM_CALIBRATION = {"fit_calibrators", *FROM_BLEND}
FROM_MODELS = {RIDGE, CONSTANT, *FROM_CALIBRATION}

SWAPPING = """
import skyfold
configfile: "config.yaml"

rule all:
    input: "swapped", "results/task/submission.csv"

include: skyfold.SNAKEFILE

rule swap:
    input: "results/task/.state/checked"
    output: touch("swapped")
    priority: 100
    shell: "cp data/test/te0_005.jpg '{image}'"
"""

pytestmark = pytest.mark.xdist_group("rebuild")


def shard(name):
    return {f"decode_frames/coldness-{name}", f"measure_frames/dvorak/{name}"}


def gathered(table, *sets):
    names = (f"locate_rows/{table}" if n == "place" else f"gather_shards/{table}/{n}" for n in sets)
    return {f"join_features/{table}", *names}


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


def rerun(project, *options):
    return project.jobs_run_by(lambda: project.snakemake("submit", *options))


def planned(project, *options):
    """What would rerun, where the data is as it was checked."""
    lines = project.snakemake("submit", "--dry-run", *options).stdout.splitlines()
    logs = (line.partition("log: results/task/logs/")[2] for line in lines)
    return {log.removesuffix(".log") for log in logs if log} - {"check_data"}


def first_image(project):
    return sorted((project.folder / "data" / "train").glob("*.jpg"))[0]


def edit_table(project, name, change):
    path = project.folder / "data" / f"{name}.csv"
    change(pd.read_csv(path)).to_csv(path, index=False)


def install_copy(project):
    """Another installation of the same version, which the test may then edit."""
    top = project.folder / "installed"
    shutil.copytree(ROOT / "src", top / "src")
    for name in ("rules", "scripts", "config"):
        shutil.copytree(ROOT / name, top / name)
    shutil.copyfile(ROOT / "Snakefile", top / "Snakefile")
    project.env["PYTHONPATH"] = str(top / "src")
    return top / "src" / "skyfold"


def append(path, text):
    path.write_text(path.read_text() + text)


def test_touched_data_a_moved_folder_and_a_comment_rerun_nothing(project):
    package = install_copy(project)
    append(package / "cyclone" / "dvorak.py", '\n# A remark.\n"""And a docstring."""\n')
    # As far in the future as a file from an archive can be.
    for number, path in enumerate(sorted((project.folder / "data").rglob("*"))):
        os.utime(path, (2e9 + number, 2e9 + number))
    assert rerun(project) == set()
    assert "Nothing to do" in project.run("submit").stdout


def test_new_bytes_in_an_image_with_an_older_mtime(project):
    image = first_image(project)
    Image.open(image).rotate(90).save(image)
    os.utime(image, (1, 1))
    assert "because the images changed" in project.run("submit", "--dry-run").stdout
    assert planned(project) == {*shard("train-000"), *gathered("train", "dvorak"), *FROM_MODELS}


def test_an_image_that_is_another_during_the_run_leaves_no_result(project):
    image, right = first_image(project), project.submission
    original = image.read_bytes()
    # The rule runs after the check of the data, and before the frame is decoded.
    (project.folder / "Snakefile").write_text(SWAPPING.format(image=image))
    done = project.call("snakemake", "-c1", "--forcerun", "decode_frames", check=False)
    assert done.returncode and f"{image.name}: changed during the run" in done.stderr
    image.write_bytes(original)
    project.run("submit")
    assert project.submission == right


def test_added_frames_alone_are_decoded_and_give_the_bytes_of_a_fresh_run(project):
    shutil.copy(first_image(project), project.folder / "data" / "train" / "new_000.jpg")
    for name, row in (("features", ["new_000", "new", 0, 1]), ("labels", ["new_000", 40])):
        edit_table(
            project,
            f"training_set_{name}",
            lambda t, r=row: pd.concat([pd.DataFrame([r], None, t.columns), t]),
        )
    assert rerun(project) == {
        *shard("train-002"),
        *gathered("train", "dvorak", "place"),
        "assign_folds",
        *FROM_MODELS,
    }

    grown = project.submission
    shutil.rmtree(project.results)
    project.configure({**TASK, "use": ["ridge"]}, job_seconds=0, keep_maps=False)
    project.run("submit", "--cores", "1")
    assert project.submission == grown
    assert len([job for job in project.logs() if job.startswith("fit_model/ridge")]) == 3
    assert not list(project.results.glob("maps/*"))
    assert planned(project) == set()


def test_a_training_label(project):
    edit_table(
        project,
        "training_set_labels",
        lambda t: t.assign(**{t.columns[1]: t.iloc[:, 1] + (t.index == 0)}),
    )
    assert "because the training labels changed" in project.run("submit", "--dry-run").stdout
    assert planned(project) == {"assign_folds", *FROM_MODELS}


def test_the_test_rows(project):
    edit_table(project, "test_set_features", lambda table: table[:-1])
    assert rerun(project) == {
        *shard("test-000"),
        *gathered("test", "dvorak", "place"),
        *FROM_SUBMISSION,
    }


def test_a_models_setting_also_from_the_command_line(project):
    change = "tasks={task: {models: {ridge: {penalty: 9}}}}"
    said = project.run("submit", "--dry-run", "--config", change).stdout
    assert "(ridge/seed0-part0), because the setting model.penalty changed from 3.0 to 9.0" in said
    before, target = project.submission, "results/task/submission.csv"
    ran = project.jobs_run_by(lambda: project.snakemake(target, "--config", change))
    assert ran == {RIDGE, "fit_calibrators", "blend_models", "write_submission"}
    assert project.submission != before


def test_without_snakemakes_records_nothing_counts_as_current(project):
    shutil.rmtree(project.folder / ".snakemake")
    project.configure({**TASK, "models": {**MODELS, "ridge": {"penalty": 9}}}, shard_rows=9)
    assert {"assign_folds", RIDGE} <= project.jobs_run_by(lambda: project.snakemake("oof"))


def test_a_new_seed_and_a_new_model_on_new_features(project):
    models = {
        "constant": {"blend": False, "seeds": [0, 1]},
        "ridge": MODELS["ridge"],
        "areas": {"kind": "constant", "features": ["cloud_area"]},
    }
    project.configure({**TASK, "models": models}, shard_rows=9).snakemake("check")
    ran = planned(project)
    fits = {job for job in ran if job.startswith("fit_model")}
    assert fits == {"fit_model/constant/seed1-part0", "fit_model/areas/seed0-part0"}
    assert rules(ran - fits) == {
        "measure_frames",
        "gather_shards",
        "join_features",
        *FROM_CALIBRATION,
    }
    assert not any("dvorak" in job for job in ran)


def test_blend_settings(project):
    project.configure({**TASK, "blend": "rank"}, shard_rows=9)
    assert rerun(project) == FROM_BLEND
    assert "blend: mean -> rank" in project.call("skyfold", "compare").stdout


def test_a_module(project):
    package = install_copy(project)
    for unused in ("radar/flock.py", "cyclone/structure.py", "learn/models/xgboost.py"):
        append(package / unused, "\nEDITED = True\n")
    append(package / "learn" / "novelty.py", "\nEDITED = True\n")
    project.snakemake("check")
    assert planned(project) == FROM_BLEND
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
    assert planned(project) == FROM_MODELS


def test_forcing_a_stage_runs_it_alone(project):
    ran = project.jobs_run_by(lambda: project.run("features", "--force"))
    assert rules(ran) == {"measure_frames", "locate_rows", "gather_shards", "join_features"}
    assert planned(project) == set()


def test_forcerun_reaches_all_that_follows(project):
    project.snakemake("check")
    assert planned(project, "--forcerun", "assign_folds") == {"assign_folds", *FROM_MODELS}


def test_touch_makes_results_count_as_current(project):
    project.configure({**TASK, "blend": "rank"}, shard_rows=9).snakemake("check")
    before = project.submission
    project.run("submit", "--touch")
    assert planned(project) == set() and project.submission == before


def test_the_graph_leads_from_the_raw_data_to_the_report(project):
    graph = project.run("--filegraph").stdout
    assert all(name in graph for name in ("check_data", "fit_model", "write_report"))
    assert "data/training_set_labels.csv" in project.snakemake("check", "-Fn").stdout


def test_a_submission_does_not_outlive_its_test_set(project):
    (project.folder / "data" / "test_set_features.csv").unlink()
    assert rerun(project) == {"score_model", "write_manifest"}
    assert not (project.results / "submission.csv").exists()
