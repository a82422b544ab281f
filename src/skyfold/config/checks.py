"""Settings that cannot work on a task's data."""

from pathlib import Path

from skyfold.config.feature_sets import FEATURE_SETS, NEEDS, lacking
from skyfold.config.inventory import Inventory
from skyfold.config.recipe import Recipe
from skyfold.config.schema import Task
from skyfold.errors import InputError
from skyfold.extras import missing_nets
from skyfold.learn.kinds import NETWORKS
from skyfold.learn.spec import FOR_CLASSES, FOR_NUMBERS, ModelSpec
from skyfold.settings import unknown

ATTRIBUTED = ("ridge", "lightgbm", "xgboost", "catboost")
"""The kinds of model that `skyfold.learn.attribution`, which this cannot import, explains."""


def recipe_fault(recipe: Recipe, inventory: Inventory) -> str | None:
    """The first setting that cannot work on this data."""
    classes, traits = inventory.classes, inventory.traits
    target = "classes" if classes else "a number"
    if not classes and recipe.two_stage:
        return "'two_stage' needs classes, and the target is a number"
    if not classes and {recipe.calibration, recipe.final_calibration} != {"none"}:
        return "calibration needs classes, and the target is a number"
    if not classes and recipe.blend == "geometric":
        return "the geometric blend needs classes, and the target is a number"
    if recipe.consensus and not (classes and {"time", "position"} <= set(traits)):
        return "'consensus' needs classes, a 'time' and a 'position'"
    if recipe.adapt and not (classes and "time" in traits):
        return "'adapt' needs classes and a 'time'"
    if recipe.smooth > 1 and (classes or not inventory.description.series):
        return "'smooth' needs a series of numbers, such as frames of storms give"
    if recipe.youth and (classes or not inventory.description.series):
        return "'youth' needs a series of numbers, such as frames of storms give"
    for spec in recipe.specs():
        for key in FOR_NUMBERS if classes else FOR_CLASSES:
            if getattr(spec, key) not in (None, False, "none", {}):
                return f"'{key}' does not apply where the target is {target}"
        for name in spec.features or ():
            if name not in FEATURE_SETS:
                return unknown("feature set", name, FEATURE_SETS)
            if need := lacking(name, traits):
                return f"the feature set '{name}' needs {need}"
        if spec.oof and bool(spec.test) != ("test" in inventory.splits):
            return "a given model needs 'test', its predictions of the test set, if there is one"
        if spec.oof and str(Path(spec.oof)) not in inventory.copies:
            return "a given model's files must be named in the task, not in a recipe's file"
        if spec.pseudo_label and "test" not in inventory.splits:
            return "'pseudo_label' needs a test set"
        if fault := _network_fault(spec):
            return fault
        if spec.augment and "points" not in traits:
            return "'augment' needs raw tracks (layout aicup or plots)"
        for name in [*spec.class_weights, *((spec.augment and spec.augment.classes) or ())]:
            if name not in classes:
                return unknown("class", name, classes)
    return None


def optional_stage_fault(task: Task, recipe: Recipe, inventory: Inventory) -> str | None:
    """The first key of an optional stage that cannot work, and why."""
    classes, shipped = inventory.classes, recipe.specs(blended_only=True)
    for key in ("curtail", "traffic", "cameras"):
        if getattr(task, key) and "points" not in inventory.traits:
            return f"{key}: needs {NEEDS['points']}"
    named = {
        "curtail.protection": list(task.curtail.protection) if task.curtail else [],
        "cameras.rename": list(task.cameras.rename.values()) if task.cameras else [],
    }
    for key, names in named.items():
        for name in names:
            if name not in classes:
                return f"{key}: {unknown('class', name, classes)}"
    try:
        if task.curtail and not task.curtail.protected(classes) and not task.curtail.curtail_from:
            return "curtail: no class has a weight of 'protected_from' or more, so none to catch"
    except InputError as error:
        return f"curtail.{error}"
    if (task.curtail or task.traffic) and recipe.calibration == recipe.final_calibration == "none":
        key = "curtail" if task.curtail else "traffic"
        return f"{key}: needs calibrated probabilities; set 'final_calibration: temperature'"
    if not task.explain:
        return None
    if not task.explain.ids and not (classes and task.explain.borderline):
        return "explain: name the rows to explain under 'ids'"
    if any(spec.oof for spec in shipped):
        return "explain: cannot look into a given model"
    if not classes and all(spec.kind not in ATTRIBUTED for spec in shipped):
        return f"explain: needs one of {', '.join(ATTRIBUTED)} among the blended models"
    for name in (name for spec in shipped for name in spec.features or ()):
        if FEATURE_SETS[name].arrays and FEATURE_SETS[name].network:
            return f"explain: cannot trace the feature set '{name}' back to a row's own values"
    return None


def _network_fault(spec: ModelSpec) -> str | None:
    sets = {name: FEATURE_SETS[name] for name in spec.features or ()}
    if network := NETWORKS.get(spec.kind):
        if "pixels" not in sets or not set(sets) <= set(network.reads):
            return f"the features of {spec.kind} are 'pixels', with or without 'earlier_pixels'"
        if spec.transform != "none" or spec.trend:
            return f"'transform' and 'trend' do not apply to {spec.kind}"
    elif spec.kind != "constant":
        for name in (name for name, each in sets.items() if each.arrays and not each.network):
            return f"the feature set '{name}' is for alexnet, and {spec.kind} cannot read it"
    return missing_nets() if network or any(each.network for each in sets.values()) else None
