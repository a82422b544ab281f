"""From a recipe's YAML, a task's overrides and what its data allows, to settings in full."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from skyfold.config.checks import optional_stage_fault, recipe_fault
from skyfold.config.feature_sets import FEATURE_SETS, lacking
from skyfold.config.inventory import Inventory
from skyfold.config.loading import merged, read_yaml
from skyfold.config.recipe import Recipe
from skyfold.config.schema import Raw, Task
from skyfold.errors import InputError
from skyfold.learn.forward import WARM_UP_FOLDS
from skyfold.learn.kinds import ALL_KINDS, particular_settings
from skyfold.paths import PROJECT
from skyfold.settings import explain, unknown

RECIPES = PROJECT / "config" / "recipes"


@dataclass(frozen=True)
class Resolved:
    """A task's recipe and its variants, with every setting filled in."""

    main: Recipe
    variants: dict[str, Recipe]
    schemes: dict[str, int]
    """The number of folds of each scheme, the headline first."""


def resolve(name: str, task: Task, inventory: Inventory) -> Resolved:
    """Lay a task's overrides over its recipe, and check that the data allows the outcome."""
    overrides = _with_searches(task.overrides(), name)
    raw = _overridden(_read_recipe(task.recipe, inventory), overrides)
    if raw.pop("hindsight", False):
        if "history" not in raw.get("features", ()):
            raise InputError(f"config: tasks.{name}.hindsight: needs the feature set 'history'")
        raw = merged(raw, {"feature_options": {"history": {"hindsight": True}}})
    variants = raw.pop("variants", None) or {}
    main = _finish(raw, inventory, f"tasks.{name}")
    if fault := optional_stage_fault(task, main, inventory):
        raise InputError(f"config: tasks.{name}.{fault}")
    others = {}
    for title, variant in variants.items():
        if variant is not None:
            place = f"tasks.{name}.variants.{title}"
            others[title] = _finish(_overridden(raw, variant), inventory, place)
    return Resolved(main, others, _choose_schemes(main, inventory, name))


def _with_searches(overrides: Raw, task: str) -> Raw:
    """A task's `search: {models.ridge.penalty: [...]}` is that model's own `search`."""
    waiting = list((overrides.pop("search", None) or {}).items())
    for key, values in waiting:
        if isinstance(values, dict):
            waiting += [(f"{key}.{inner}", each) for inner, each in values.items()]
            continue
        model, _, setting = key.removeprefix("models.").rpartition(".")
        if not model:
            advice = (
                "name a model's setting, as in models.ridge.penalty, or compare it in 'variants'"
            )
            raise InputError(f"config: tasks.{task}.search.{key}: {advice}")
        overrides = merged(overrides, {"models": {model: {"search": {setting: values}}}})
    return overrides


def _read_recipe(recipe: str, inventory: Inventory) -> Raw:
    traits = inventory.traits
    family = inventory.recipes
    if recipe.lower().endswith((".yaml", ".yml")):
        raw = read_yaml(Path(recipe))
    else:
        known = {path.parent.name: path for path in sorted(RECIPES.glob(f"*/{family}.yaml"))}
        if recipe not in known:
            raise InputError(f"config: {unknown('recipe for this layout', recipe, known)}")
        raw = read_yaml(known[recipe])
    for fact, replacement in raw.pop("when", {}).items():
        if fact in traits:
            raw.update(replacement)

    # A recipe lists all that it can use. What a task itself asks for must be possible.
    for part in (raw, *raw.get("models", {}).values()):
        if "features" in part:
            sets = part["features"]
            part["features"] = [s for s in sets if s not in FEATURE_SETS or not lacking(s, traits)]
        if "points" not in traits:
            part.pop("augment", None)
    return raw


def _overridden(raw: Raw, override: Raw) -> Raw:
    # What an override says of all models beats what lay beneath it, but not what it says of one.
    general = {*(override.get("every_model") or ()), *(override.keys() & {"features"})}

    def cleared(spec: Raw | None) -> Raw | None:
        return spec and {key: value for key, value in spec.items() if key not in general}

    raw = {**raw, "models": {name: cleared(spec) for name, spec in raw.get("models", {}).items()}}
    if raw.get("two_stage"):
        raw["two_stage"] = {**raw["two_stage"], "gate": cleared(raw["two_stage"].get("gate"))}
    return merged(raw, override)


def _finish(raw: Raw, inventory: Inventory, place: str) -> Recipe:
    raw = {key: value for key, value in raw.items() if value is not None}
    models = {name: spec for name, spec in raw.get("models", {}).items() if spec is not None}
    use, common = raw.pop("use", None), raw.pop("every_model", {})
    for name in use or ():
        if name not in models and name not in ALL_KINDS:
            cause = unknown("model", name, [*models, *ALL_KINDS])
            raise InputError(f"config: {place}.use: {cause}")
    if use:
        gates = [models.get(name, {}).get("gate") for name in use]
        kept = [*(name for name in models if name in gates and name not in use), *use]
        models = {name: {**models.get(name, {}), "blend": name in use} for name in kept}

    def complete(name: str, spec: Raw) -> Raw:
        kind, sets = ALL_KINDS.get(str(spec.get("kind", name))), raw.get("features")
        if kind and kind.reads:
            # Among models of numbers, a network takes all the frames that the task has.
            possible = [each for each in kind.reads if not lacking(each, inventory.traits)]
            sets = [each for each in sets or () if each in kind.reads] or possible or ["pixels"]
        spec = {"kind": name, **spec}
        own = kind.settings.split() if kind else []
        foreign = particular_settings() - set(own) if kind else set()
        # `scale` also serves the ridge under a model with a trend.
        named = {key for key in spec if spec[key] is not None}
        named |= set(spec["search"]) if isinstance(spec.get("search"), dict) else set()
        for key in (foreign - {"scale"}) & named:
            cause = f"'{key}' is not a setting of {spec['kind']}, which has {', '.join(own)}"
            raise InputError(f"config: {place}.models.{name}: {cause}")
        if spec["kind"] not in ("constant", "given"):
            spec = merged({k: v for k, v in common.items() if k not in foreign}, spec)
        return {"features": sets} | {key: value for key, value in spec.items() if value is not None}

    raw["models"] = {name: complete(name, spec) for name, spec in models.items()}
    if "two_stage" in raw:
        gate = complete("lightgbm", raw["two_stage"].get("gate") or {})
        raw["two_stage"] = {**raw["two_stage"], "gate": gate}
    try:
        recipe = Recipe.model_validate(raw)
        recipe.specs()
    except ValidationError as error:
        raise explain(error, place) from None
    if fault := recipe_fault(recipe, inventory):
        raise InputError(f"config: {place}: {fault}")
    return recipe


def _choose_schemes(recipe: Recipe, inventory: Inventory, task: str) -> dict[str, int]:
    """The coarsest scheme that the data has enough units for, and the next finer one."""
    units = dict(inventory.units)
    if "forward" in (recipe.schemes or ()):
        if inventory.description.series or units.get("day", 0) < 3:
            cause = "'forward' needs rows with dates, on at least 3 days that share no group"
            raise InputError(f"config: tasks.{task}.schemes: {cause}")
        units = {"forward": units["day"] - 1, **units}
    for scheme in recipe.schemes or ():
        if units.get(scheme, 0) < 2:
            found = f"has {units.get(scheme, 'none')}"
            if scheme == "row" and "group" in units:
                found = "has groups, which are never split"
            cause = f"'{scheme}' needs at least 2 {scheme}s to hold out, and the data {found}"
            raise InputError(f"config: tasks.{task}.schemes: {cause}")
    possible = [scheme for scheme, count in units.items() if count >= 2]
    if not possible:
        unit = "group" if "group" in units else "row"
        file = inventory.splits["train"].file
        raise InputError(f"{file}: only one {unit}, so nothing can be held out")
    chosen = [s for s in possible if s in recipe.schemes] if recipe.schemes else possible[:2]
    if "fold" in possible and not recipe.schemes:
        chosen = ["fold"]
    most = [recipe.folds, *[recipe.finer_folds or recipe.folds] * len(units)]
    counts = {name: min(units[name], limit) for name, limit in zip(chosen, most, strict=False)}
    counts |= {"fold": units["fold"]} if "fold" in counts else {}
    return counts | ({"forward": counts["forward"] + WARM_UP_FOLDS} if "forward" in counts else {})
