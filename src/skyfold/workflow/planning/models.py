"""The jobs that assign folds and fit models."""

from dataclasses import dataclass
from typing import Any

from skyfold.errors import InputError
from skyfold.learn.kinds import KINDS
from skyfold.learn.spec import ModelSpec, Role
from skyfold.workflow.files import digest
from skyfold.workflow.job import Job
from skyfold.workflow.planning.builder import Builder
from skyfold.workflow.planning.features import (
    LONE,
    TEST,
    TRAIN,
    FeaturePlan,
    copy_views,
    has_context,
)
from skyfold.workflow.recipe import Recipe

LABELS = "inputs/train-labels.parquet"
TYPICAL_COLUMNS = 300

Seeds = list[list[Job]]
"""The jobs of one model, seed by seed. The last of each also fits all rows."""


@dataclass(frozen=True)
class Fitted:
    """The fit jobs behind one recipe."""

    models: dict[str, Seeds]
    gate: Seeds

    def folders(self) -> dict[str, Any]:
        def of(seeds: Seeds) -> list[list[str]]:
            return [[job.outputs[0] for job in jobs] for jobs in seeds]

        return {"models": {n: of(seeds) for n, seeds in self.models.items()}, "gate": of(self.gate)}

    def keys(self) -> dict[str, Any]:
        named = {f"model '{name}'": seeds for name, seeds in self.models.items()}
        return {
            name: [job.key for jobs in seeds for job in jobs]
            for name, seeds in {**named, "first stage": self.gate}.items()
        }


class ModelPlan:
    def __init__(self, builder: Builder, features: FeaturePlan) -> None:
        self.builder, self.features = builder, features
        self.train = builder.inventory.splits["train"]
        self.folds = builder.add(
            "assign_folds",
            outputs=["folds.parquet"],
            inputs={"rows": "inputs/train-rows.parquet", "labels": LABELS},
            settings={"schemes": builder.recipes.schemes, "classes": builder.inventory.classes},
            after={"training rows": self.train.rows, "training labels": self.train.labels},
            megabytes=self.train.size * 0.001,
            seconds=self.train.size * 1e-4,
        )
        self._shared: dict[str, list[Job]] = {}
        self.main = self._add_recipe(builder.recipes.main, "")
        self.variants = {
            title: self._add_recipe(recipe, f"variant-{digest(title)[:6]}.")
            for title, recipe in builder.recipes.variants.items()
        }

    def _add_recipe(self, recipe: Recipe, prefix: str) -> Fitted:
        def add(name: str, spec: ModelSpec, role: Role) -> Seeds:
            return [self._add_fits(prefix + name, spec, role, seed) for seed in spec.seeds]

        return Fitted(
            {name: add(name, spec, recipe.role(spec)) for name, spec in recipe.models.items()},
            add("_gate", recipe.two_stage.gate, "gate") if recipe.two_stage else [],
        )

    def _add_fits(self, name: str, spec: ModelSpec, role: Role, seed: int) -> list[Job]:
        """Jobs for every fold and the final fit. Variants share those of an identical model."""
        model = spec.model_dump(exclude={"seeds", "blend"})
        identity = digest(model, role, seed)
        if identity in self._shared:
            return self._shared[identity]

        sets = spec.features or []
        if spec.pseudo_label and TEST not in self.features.tables:
            raise InputError(
                f"config: the model '{name}' has 'pseudo_label', which needs a test set"
            )
        lone, unlabelled = LONE if has_context(sets) else None, TEST if spec.pseudo_label else None
        views = [view for view in (TRAIN, lone, unlabelled, *copy_views(spec.augment)) if view]
        inputs = {
            "folds": self.folds.outputs[0],
            "train": TRAIN.table,
            "lone": lone and lone.table,
            "unlabelled": unlabelled and unlabelled.table,
            "copies": [view.table for view in copy_views(spec.augment)],
        }
        after = {f"{view.name} features": self.features.key(view, sets) for view in views}
        after["labels or folds"] = self.folds.key
        settings = {"model": model, "role": role, "seed": seed}

        schemes, classes = self.builder.recipes.schemes, self.builder.inventory.classes
        fits = [*([s, fold] for s, count in schemes.items() for fold in range(count)), None]
        seconds = self._seconds_per_fit(spec)
        # Starting a job costs seconds, so quick fits share one. Results do not depend on this.
        count = min(
            len(fits), int(len(fits) * seconds / max(self.builder.config.job_seconds, 1e-9)) + 1
        )
        parts = [fits[i * len(fits) // count : (i + 1) * len(fits) // count] for i in range(count)]
        self._shared[identity] = [
            self.builder.add(
                "fit_model",
                f"{name}/seed{seed}-part{number}",
                outputs=[f"oof/{name}/seed{seed}-part{number}"],
                inputs=inputs,
                settings={**settings, "classes": classes, "fits": part},
                after=after,
                uses=[KINDS[spec.kind].learner],
                megabytes=self._rows_used(spec) * 0.04,
                seconds=seconds * len(part),
            )
            for number, part in enumerate(parts)
        ]
        return self._shared[identity]

    def _rows_used(self, spec: ModelSpec) -> int:
        return min(self.train.size, spec.most_rows or self.train.size)

    def _seconds_per_fit(self, spec: ModelSpec) -> float:
        kind, inventory = KINDS[spec.kind], self.builder.inventory
        columns = len(inventory.description.columns) or TYPICAL_COLUMNS
        cells = self._rows_used(spec) * columns * max(1, len(inventory.classes))
        return kind.seconds_per_cell * cells * (spec.trees if "trees" in kind.settings else 1)
