"""The jobs of the optional stages."""

from pathlib import Path
from typing import Any

from skyfold.errors import InputError
from skyfold.settings import unknown
from skyfold.workflow.deployment import Cameras, Explain
from skyfold.workflow.feature_sets import NEEDS
from skyfold.workflow.files import read_json
from skyfold.workflow.inventory import IDS
from skyfold.workflow.planning.builder import Builder
from skyfold.workflow.planning.features import FeaturePlan
from skyfold.workflow.planning.results import ResultPlan
from skyfold.workflow.planning.views import View

ATTRIBUTED = ("ridge", "lightgbm", "xgboost", "catboost")
"""The kinds of model that `skyfold.learn.attribution`, which planning cannot import, explains."""


def add_deployment(builder: Builder, results: ResultPlan) -> None:
    task = builder.task
    if fault := _misfit(builder, results):
        raise InputError(f"config: tasks.{builder.name}.{fault}")
    if task.explain:
        _add_explanation(builder, results, task.explain)
    if task.curtail:
        _add_curtailment(builder, results)
    if task.cameras:
        _add_labelling(builder, task.cameras)


def _misfit(builder: Builder, results: ResultPlan) -> str | None:
    """The first key that cannot work on this task, and why."""
    task, classes = builder.task, builder.inventory.classes
    for key in ("curtail", "cameras"):
        if getattr(task, key) and "points" not in builder.inventory.facts:
            return f"{key}: needs {NEEDS['points']}"
    named = {
        "curtail.protection": list(task.curtail.protection) if task.curtail else [],
        "cameras.rename": list(task.cameras.rename.values()) if task.cameras else [],
    }
    for key, names in named.items():
        for name in names:
            if name not in classes:
                return f"{key}: {unknown('class', name, classes)}"
    recipe = results.recipe
    if task.curtail and recipe.calibration == recipe.final_calibration == "none":
        return "curtail: needs calibrated probabilities; set 'final_calibration: temperature'"
    if task.explain and not task.explain.ids and not (classes and task.explain.borderline):
        return "explain: name the rows to explain under 'ids'"
    if task.explain and task.explain.ids:
        known = set(read_json(Path(builder.config.results, builder.name, IDS)))
        for name in (name for name in task.explain.ids if name not in known):
            return f"explain.ids: no training or test row has the id '{name}'"
    if task.explain and not classes and all(s.kind not in ATTRIBUTED for s in results.shipped):
        return f"explain: needs one of {', '.join(ATTRIBUTED)} among the blended models"
    return None


def _add_explanation(builder: Builder, results: ResultPlan, explain: Explain) -> None:
    views = [View(split) for split in builder.inventory.splits]
    shards, policy, after = (
        _exposure(results.features) if builder.task.curtail else (None, None, {})
    )
    after |= {f"{view.name} features": results.features.key(view, results.sets) for view in views}
    size = sum(split.size for split in builder.inventory.splits.values())
    builder.add(
        "explain_rows",
        outputs=["explanations"],
        inputs={
            "model": "model",
            "tables": {view.name: view.table for view in views},
            "places": {view.name: view.places for view in views},
            "tracks": shards,
        },
        settings={"explain": explain.model_dump(), "curtail": policy},
        after={"model": results.ensemble.key, **after},
        uses=results.learners,
        megabytes=size * 0.03,
        seconds=size * 1e-3 + 2 * (explain.borderline + len(explain.ids)),
    )


def _add_curtailment(builder: Builder, results: ResultPlan) -> None:
    shards, policy, after = _exposure(results.features)
    submission = results.submission
    builder.add(
        "decide_curtailment",
        outputs=["curtailment"],
        inputs={
            "tracks": shards,
            "folds": "folds.parquet",
            "oof": "oof.parquet",
            "submission": submission and submission.outputs[0],
        },
        settings={"curtail": policy, "description": results.description},
        after={"model": results.ensemble.key, "submission": submission and submission.key, **after},
        **results.cost,
    )


def _exposure(features: FeaturePlan) -> tuple[dict[str, list[str]], dict[str, Any], dict[str, Any]]:
    """The inputs, the settings and the basis of measuring every track's exposure."""
    policy, inventory = features.builder.task.curtail, features.inventory
    assert policy
    shards, after = {}, dict[str, Any]()
    for name, split in inventory.splits.items():
        jobs = [features.points(name, shard) for shard in split.shards]
        shards[name] = [job.outputs[0] for job in jobs]
        after[f"{name} tracks"] = [job.key for job in jobs]
    if policy.turbines:
        after["turbines"] = inventory.files[str(Path(policy.turbines))]
    return shards, policy.model_dump(), after


def _add_labelling(builder: Builder, cameras: Cameras) -> None:
    files = {"detections": Path(cameras.detections), "tracks": Path(cameras.tracks)}
    megabytes = sum(path.stat().st_size for path in files.values()) / 1e6
    builder.add(
        "label_tracks",
        outputs=["labelled"],
        settings={"cameras": cameras.model_dump(), "classes": builder.inventory.classes},
        after={name: builder.inventory.files[str(path)] for name, path in files.items()},
        megabytes=8 * megabytes,
        seconds=megabytes / 5,
    )
