"""Settings of a recipe that cannot work on a task's data."""

from skyfold.extras import missing_nets
from skyfold.learn.kinds import NETWORKS
from skyfold.learn.spec import FOR_CLASSES, FOR_NUMBERS, ModelSpec
from skyfold.settings import unknown
from skyfold.workflow.feature_sets import FEATURE_SETS, lacking
from skyfold.workflow.inventory import Inventory
from skyfold.workflow.recipe import Recipe


def misfit(recipe: Recipe, inventory: Inventory) -> str | None:
    """The first setting that cannot work on this data."""
    classes, facts = inventory.classes, inventory.facts
    target = "classes" if classes else "a number"
    if not classes and recipe.two_stage:
        return "'two_stage' needs classes, and the target is a number"
    if not classes and {recipe.calibration, recipe.final_calibration} != {"none"}:
        return "calibration needs classes, and the target is a number"
    if not classes and recipe.blend == "geometric":
        return "the geometric blend needs classes, and the target is a number"
    if recipe.consensus and not (classes and {"time", "position"} <= set(facts)):
        return "'consensus' needs classes, a 'time' and a 'position'"
    if recipe.adapt and not (classes and "time" in facts):
        return "'adapt' needs classes and a 'time'"
    if recipe.smooth > 1 and "kelvin" not in facts:
        return "'smooth' needs frames of storms"
    for spec in recipe.specs():
        for key in FOR_NUMBERS if classes else FOR_CLASSES:
            if getattr(spec, key) not in (None, False, "none", {}):
                return f"'{key}' does not apply where the target is {target}"
        for name in spec.features or ():
            if name not in FEATURE_SETS:
                return unknown("feature set", name, FEATURE_SETS)
            if need := lacking(name, facts):
                return f"the feature set '{name}' needs {need}"
        if fault := _network_misfit(spec):
            return fault
        if spec.augment and "points" not in facts:
            return "'augment' needs raw tracks (layout aicup)"
        for name in [*spec.class_weights, *((spec.augment and spec.augment.classes) or ())]:
            if name not in classes:
                return unknown("class", name, classes)
    return None


def _network_misfit(spec: ModelSpec) -> str | None:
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
