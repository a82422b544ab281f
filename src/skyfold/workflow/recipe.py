"""From a recipe's YAML, a task's overrides and what its data allows, to settings in full."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self, get_args

from pydantic import Field, PositiveInt, ValidationError, model_validator

from skyfold.errors import InputError
from skyfold.extras import missing_nets
from skyfold.learn.kinds import ALL_KINDS, NETWORKS, PARTICULAR
from skyfold.learn.spec import FOR_CLASSES, FOR_NUMBERS, ModelSpec, Role
from skyfold.settings import Settings, explain, unknown
from skyfold.workflow.config import (
    Blend,
    Calibration,
    Folds,
    Raw,
    Scheme,
    Task,
    check_name,
    merged,
    read_yaml,
)
from skyfold.workflow.feature_options import FeatureOptions
from skyfold.workflow.feature_sets import FEATURE_SETS, lacking
from skyfold.workflow.inventory import Inventory
from skyfold.workflow.project import PROJECT

RECIPES = PROJECT / "config" / "recipes"
SCHEMES = get_args(Scheme)


class TwoStage(Settings):
    gate: ModelSpec = ModelSpec(kind="lightgbm")
    threshold: Annotated[float, Field(gt=0, lt=1)] = 0.5


class Recipe(Settings):
    features: Annotated[list[str], Field(min_length=1)]
    feature_options: FeatureOptions = Field(default_factory=FeatureOptions)
    models: dict[str, ModelSpec]
    two_stage: TwoStage | None = None
    calibration: Calibration = "none"
    blend: Blend = "mean"
    final_calibration: Calibration = "none"
    consensus: bool = False
    adapt: bool = False
    smooth: PositiveInt = 1
    schemes: list[Scheme] | None = None
    folds: Folds = 10
    finer_folds: Folds | None = None
    note: str | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name, spec in self.models.items():
            check_name(name)
            gate = self.models.get(spec.gate or "")
            if spec.kind == "alexnet_experts" and (not gate or gate.gate):
                raise ValueError(f"'{name}' needs a 'gate': another model, without one of its own")
        if not any(spec.blend for spec in self.models.values()):
            raise ValueError("no model is left to blend; give one 'blend: true'")
        return self

    def specs(self, blended_only: bool = False) -> list[ModelSpec]:
        gates = {spec.gate for spec in self.models.values() if spec.blend}
        models = [s for n, s in self.models.items() if s.blend or n in gates or not blended_only]
        return [*models, *([self.two_stage.gate] if self.two_stage else [])]

    def role(self, spec: ModelSpec) -> Role:
        return "rest" if self.two_stage and spec.kind != "constant" else "whole"

    def gates(self) -> dict[str, str]:
        return {name: spec.gate for name, spec in self.models.items() if spec.gate}

    def options(self, sets: Iterable[str]) -> dict[str, Raw]:
        return self.feature_options.model_dump(include=set(sets))

    def in_full(self) -> Raw:
        """Every setting that has an effect, defaults included."""
        settings = self.model_dump(exclude={"note", "folds", "finer_folds", "schemes"})
        settings["models"] = {
            name: spec.model_dump(
                exclude=set(PARTICULAR) - set(ALL_KINDS[spec.kind].settings.split())
            )
            for name, spec in self.models.items()
        }
        settings["feature_options"] = self.options(
            name for spec in self.specs() for name in spec.features or ()
        )
        return settings


@dataclass(frozen=True)
class Resolved:
    main: Recipe
    variants: dict[str, Recipe]
    schemes: dict[str, int]
    """The number of folds of each scheme, the headline first."""


def resolve(name: str, task: Task, inventory: Inventory) -> Resolved:
    overrides = task.overrides()
    raw = _overridden(_read_recipe(task.recipe, inventory), overrides)
    variants = raw.pop("variants", None) or {}
    main = _finish(raw, inventory, f"tasks.{name}")
    if task.explain and any("track_cnn" in (s.features or ()) for s in main.specs(True)):
        cause = "cannot trace the feature set 'track_cnn' back to a track's own values"
        raise InputError(f"config: tasks.{name}.explain: {cause}")
    others = {}
    for title, variant in variants.items():
        if variant is not None:
            place = f"tasks.{name}.variants.{title}"
            others[title] = _finish(_overridden(raw, variant), inventory, place)
    return Resolved(main, others, _choose_schemes(main, inventory, name))


def _read_recipe(recipe: str, inventory: Inventory) -> Raw:
    facts = inventory.facts
    family = "storms" if "kelvin" in facts else "classes" if inventory.classes else "numbers"
    if recipe.lower().endswith((".yaml", ".yml")):
        raw = read_yaml(Path(recipe))
    else:
        known = {path.parent.name: path for path in sorted(RECIPES.glob(f"*/{family}.yaml"))}
        if recipe not in known:
            raise InputError(f"config: {unknown('recipe for this layout', recipe, known)}")
        raw = read_yaml(known[recipe])
    for fact, replacement in raw.pop("when", {}).items():
        if fact in facts:
            raw.update(replacement)

    # A recipe lists all that it can use. What a task itself asks for must be possible.
    for part in (raw, *raw.get("models", {}).values()):
        if "features" in part:
            sets = part["features"]
            part["features"] = [s for s in sets if s not in FEATURE_SETS or not lacking(s, facts)]
        if "points" not in facts:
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
            possible = [each for each in kind.reads if not lacking(each, inventory.facts)]
            sets = [each for each in sets or () if each in kind.reads] or possible or ["pixels"]
        spec = {"kind": name, **spec}
        foreign = PARTICULAR - set(kind.settings.split()) if kind else set()
        # `scale` also serves the ridge under a model with a trend.
        for key in (foreign - {"scale"}) & {key for key in spec if spec[key] is not None}:
            cause = f"'{key}' is not a setting of {spec['kind']}"
            raise InputError(f"config: {place}.models.{name}: {cause}")
        if spec["kind"] != "constant":
            spec = merged({k: v for k, v in common.items() if k not in foreign}, spec)
        return {"features": sets} | {key: value for key, value in spec.items() if value is not None}

    raw["models"] = {name: complete(name, spec) for name, spec in models.items()}
    if "two_stage" in raw:
        gate = complete("lightgbm", raw["two_stage"].get("gate") or {})
        raw["two_stage"] = {**raw["two_stage"], "gate": gate}
    try:
        recipe = Recipe.model_validate(raw)
    except ValidationError as error:
        raise explain(error, place) from None
    if fault := _misfit(recipe, inventory):
        raise InputError(f"config: {place}: {fault}")
    return recipe


def _misfit(recipe: Recipe, inventory: Inventory) -> str | None:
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


def _choose_schemes(recipe: Recipe, inventory: Inventory, task: str) -> dict[str, int]:
    """The coarsest scheme that the data has enough units for, and the next finer one."""
    units = inventory.units
    for scheme in recipe.schemes or ():
        if units.get(scheme, 0) < 2:
            found = f"has {units.get(scheme, 'none')}"
            if scheme == "row" and "group" in units:
                found = "has groups, which are never split"
            cause = f"'{scheme}' needs at least 2 {scheme}s to hold out, and the data {found}"
            raise InputError(f"config: tasks.{task}.schemes: {cause}")
    possible = [scheme for scheme in SCHEMES if units.get(scheme, 0) >= 2]
    if not possible:
        unit = "group" if "group" in units else "row"
        file = inventory.splits["train"].file
        raise InputError(f"{file}: only one {unit}, so nothing can be held out")
    chosen = [s for s in possible if s in recipe.schemes] if recipe.schemes else possible[:2]
    most = [recipe.folds, *[recipe.finer_folds or recipe.folds] * len(SCHEMES)]
    return {scheme: min(units[scheme], limit) for scheme, limit in zip(chosen, most, strict=False)}
