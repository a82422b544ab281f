"""A recipe with every setting filled in."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from skyfold.config.feature_options import FeatureOptions
from skyfold.config.schema import (
    Blend,
    Calibration,
    Folds,
    Raw,
    check_name,
)
from skyfold.learn.kinds import ALL_KINDS, particular_settings
from skyfold.learn.spec import ModelSpec, Role
from skyfold.settings import Settings


class TwoStage(Settings):
    """A first model that tells the commonest class from the rest."""

    gate: ModelSpec = ModelSpec(kind="lightgbm")
    threshold: Annotated[float, Field(gt=0, lt=1)] = 0.5


class Youth(Settings):
    """A series starts near `start`, unless an estimate reaches the range `overruled`."""

    start: float
    overruled: tuple[float, float]
    hours: PositiveFloat = 48


class Recipe(Settings):
    """The features, the models, and how their predictions are combined."""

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
    youth: Youth | None = None
    schemes: list[str] | None = None
    folds: Folds = 10
    finer_folds: Folds | None = None
    note: str | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name, spec in self.models.items():
            check_name(name)
            if spec.search and (spec.gate or self.two_stage):
                raise ValueError(f"'{name}' has a gate, so compare its settings under 'variants'")
            gate = self.models.get(spec.gate or "")
            if spec.kind == "alexnet_experts" and (not gate or gate.gate):
                raise ValueError(f"'{name}' needs a 'gate': another model, without one of its own")
        if self.two_stage and self.two_stage.gate.search:
            raise ValueError("a gate's settings cannot be searched; compare them under 'variants'")
        if not any(spec.blend for spec in self.models.values()):
            raise ValueError("no model is left to blend; give one 'blend: true'")
        return self

    def specs(self, blended_only: bool = False) -> list[ModelSpec]:
        """The models to fit, with each candidate of a search."""
        gates = {spec.gate for spec in self.models.values() if spec.blend}
        models = [s for n, s in self.models.items() if s.blend or n in gates or not blended_only]
        models += [self.two_stage.gate] if self.two_stage else []
        return [each for spec in models for each in spec.candidates()]

    def role(self, spec: ModelSpec) -> Role:
        """Whether a model tells all classes apart, or those of the second stage."""
        return "rest" if self.two_stage and spec.kind not in ("constant", "given") else "whole"

    def gates(self) -> dict[str, str]:
        """For each model of experts, the model that routes to them."""
        return {name: spec.gate for name, spec in self.models.items() if spec.gate}

    def options(self, sets: Iterable[str]) -> dict[str, Raw]:
        """The settings of these feature sets."""
        return self.feature_options.model_dump(include=set(sets))

    def in_full(self) -> Raw:
        """Every setting that has an effect, defaults included."""
        settings = self.model_dump(exclude={"note", "folds", "finer_folds", "schemes"})
        settings["models"] = {
            name: spec.model_dump(
                exclude=particular_settings() - set(ALL_KINDS[spec.kind].settings.split())
            )
            for name, spec in self.models.items()
        }
        settings["feature_options"] = self.options(
            name for spec in self.specs() for name in spec.features or ()
        )
        return settings
