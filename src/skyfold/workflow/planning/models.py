"""The jobs that assign folds and fit models."""

from dataclasses import dataclass
from typing import Any

from skyfold.errors import InputError
from skyfold.learn.kinds import ALL_KINDS, NETWORKS
from skyfold.learn.spec import FIRST_STAGE, ModelSpec, Role
from skyfold.workflow.feature_sets import FEATURE_SETS
from skyfold.workflow.files import digest
from skyfold.workflow.job import STATE, Job
from skyfold.workflow.planning.builder import Builder
from skyfold.workflow.planning.features import FeaturePlan, array_megabytes, has_context
from skyfold.workflow.planning.views import LONE, TEST, TRAIN, copy_views
from skyfold.workflow.recipe import Recipe

LABELS = "inputs/train-labels.parquet"
TYPICAL_COLUMNS = 300
TORCH_MEGABYTES = 1500
SECONDS_PER_EMBEDDING_STEP = 0.03

Seeds = list[list[Job]]
"""The jobs of one model, seed by seed. The last of each also fits all rows."""


def code_of(spec: ModelSpec) -> list[str]:
    """The model's learner, and the network that is fitted with it, if there is one."""
    return [ALL_KINDS[spec.kind].learner, *_embeddings(spec)]


def _embeddings(spec: ModelSpec) -> list[str]:
    sets = [FEATURE_SETS[name] for name in spec.features or () if spec.kind != "constant"]
    return [each.network for each in sets if each.arrays and each.network]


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
            add(FIRST_STAGE, recipe.two_stage.gate, "gate") if recipe.two_stage else [],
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
        neural = spec.kind in NETWORKS or bool(_embeddings(spec))
        per_row = 0.04 + 3 * array_megabytes(sets, self.features.options)
        self._shared[identity] = [
            self.builder.add(
                "fit_model",
                f"{name}/seed{seed}-part{number}",
                outputs=[f"oof/{name}/seed{seed}-part{number}"],
                inputs=inputs,
                settings={**settings, "classes": classes, "fits": part},
                after=after,
                uses=code_of(spec),
                megabytes=self._rows_used(spec) * per_row + TORCH_MEGABYTES * neural,
                seconds=seconds * len(part),
            )
            for number, part in enumerate(parts)
        ]
        for job in self._shared[identity] if neural else ():
            # Neither is part of the basis. The key keeps a changed job from resuming.
            job.settings["checkpoints"] = f"{STATE}/checkpoints/{job.name}/{job.key}"
            job.settings["gpu"] = spec.kind in NETWORKS
        return self._shared[identity]

    def _rows_used(self, spec: ModelSpec) -> int:
        return min(self.train.size, spec.most_rows or self.train.size)

    def _seconds_per_fit(self, spec: ModelSpec) -> float:
        kind, inventory = ALL_KINDS[spec.kind], self.builder.inventory
        if spec.kind in NETWORKS:
            side: int = self.features.options["pixels"]["side"]
            return kind.seconds_per_cell * spec.steps * spec.batch * side**2
        columns = len(inventory.description.columns) or TYPICAL_COLUMNS
        cells = self._rows_used(spec) * columns * max(1, len(inventory.classes))
        learner = kind.seconds_per_cell * cells * (spec.trees if "trees" in kind.settings else 1)
        return learner + len(_embeddings(spec)) * spec.embedding_steps * SECONDS_PER_EMBEDDING_STEP
