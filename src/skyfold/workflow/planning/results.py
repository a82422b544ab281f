"""The jobs from out-of-fold predictions to the saved model, the submission and the scores."""

from dataclasses import asdict
from typing import Any

from skyfold.workflow.feature_sets import COMBINE_WEATHER, CONSENSUS
from skyfold.workflow.job import Job
from skyfold.workflow.planning.builder import Builder
from skyfold.workflow.planning.features import FeaturePlan, has_context
from skyfold.workflow.planning.models import Fitted, ModelPlan, code_of
from skyfold.workflow.planning.views import TEST, TRAIN
from skyfold.workflow.recipe import Recipe

TEST_LABELS = "inputs/test-labels.parquet"


class ResultPlan:
    def __init__(self, builder: Builder, features: FeaturePlan, models: ModelPlan) -> None:
        self.builder, self.features, self.models = builder, features, models
        self.inventory, self.recipe = builder.inventory, builder.recipes.main
        self.description = asdict(self.inventory.description)
        self.shipped = self.recipe.specs(blended_only=True)
        self.sets = features.with_foundations([s for m in self.shipped for s in m.features or ()])
        size = self.inventory.splits["train"].size
        self.cost: dict[str, Any] = {"megabytes": size * 0.01, "seconds": size * 2e-3}

        self.ensemble = self._add_ensemble(self._add_calibration())
        self.submission = self._add_submission() if TEST in features.tables else None
        self.scores = self._add_scores()
        self.variants = self._add_variants() if models.variants else None

    @property
    def learners(self) -> list[str]:
        return [module for spec in self.shipped for module in code_of(spec)]

    def _held_out(self, recipe: Recipe) -> dict[str, Any]:
        """What it takes to gather a recipe's out-of-fold predictions."""
        return {
            "classes": self.inventory.classes,
            "schemes": list(self.builder.recipes.schemes),
            "roles": [[name, recipe.role(spec)] for name, spec in recipe.models.items()],
            "threshold": recipe.two_stage and recipe.two_stage.threshold,
            "gates": recipe.gates(),
        }

    def _blending(self, recipe: Recipe) -> dict[str, Any]:
        return {
            "method": recipe.blend,
            "calibration": recipe.final_calibration,
            "members": [i for i, spec in enumerate(recipe.models.values()) if spec.blend],
            "consensus": recipe.consensus,
            "adapt": recipe.adapt,
            "smooth": recipe.smooth,
        }

    def _fits(self, fitted: Fitted) -> dict[str, Any]:
        return {"folds": self.models.folds.outputs[0], **fitted.folders()}

    def _add_calibration(self) -> Job:
        return self.builder.add(
            "fit_calibrators",
            outputs=["calibrators.json"],
            inputs=self._fits(self.models.main),
            settings={**self._held_out(self.recipe), "calibration": self.recipe.calibration},
            after=self.models.main.keys(),
            **self.cost,
        )

    def _add_ensemble(self, calibration: Job) -> Job:
        splits = self.inventory.splits if self.features.uses_weather(self.sets) else ()
        weather = [self.features.weather(split) for split in splits]
        return self.builder.add(
            "blend_models",
            outputs=["oof.parquet", "held_out.npz", "model"],
            inputs={
                **self._fits(self.models.main),
                "calibrators": calibration.outputs[0],
                "train": TRAIN.table,
                "places": TRAIN.places,
                "weather": [job.outputs[0] for job in weather],
            },
            settings={
                **self._held_out(self.recipe),
                "blend": self._blending(self.recipe),
                "description": self.description,
                "sets": self.sets,
                "options": self.recipe.options(self.sets),
                "context": self.features.context_settings(self.sets),
            },
            after={"calibration": calibration.key, "weather": [job.key for job in weather]},
            uses=[*[COMBINE_WEATHER] * bool(weather), *[CONSENSUS] * self.recipe.consensus],
            **self.cost,
        )

    def _add_submission(self) -> Job:
        size = self.inventory.splits["test"].size
        return self.builder.add(
            "write_submission",
            outputs=["submission.csv", "predictions.csv"],
            inputs={
                "model": "model",
                "test": TEST.table,
                "rows": TEST.places,
                "order": self.inventory.order and "inputs/order.parquet",
            },
            after={
                "model": self.ensemble.key,
                "test features": self.features.key(TEST, self.sets),
                "sample submission": self.inventory.order,
            },
            uses=self.learners,
            megabytes=size * 0.008,
            seconds=size * 1e-3,
        )

    def _add_scores(self) -> Job:
        inputs: dict[str, Any] = {"folds": "folds.parquet", "held_out": "held_out.npz"}
        after = {"ensemble": self.ensemble.key}
        test = self.inventory.splits.get("test")
        if self.submission and test and test.labels:
            inputs["test"] = {
                "labels": TEST_LABELS,
                "rows": "inputs/test-rows.parquet",
                "predictions": "predictions.csv",
            }
            after |= {"submission": self.submission.key, "test labels": test.labels}
        if self.features.uses_weather(self.sets):
            tables = {v.name: job for v, job in self.features.tables.items() if v in (TRAIN, TEST)}
            inputs["weather"] = {name: job.outputs[0] for name, job in tables.items()}
            after |= {f"{name} features": job.key for name, job in tables.items()}
        notes = [*self.inventory.notes, *filter(None, [self.recipe.note])]
        return self.builder.add(
            "score_model",
            outputs=["metrics.json"],
            inputs=inputs,
            settings={
                **self._held_out(self.recipe),
                "description": self.description,
                "lone": has_context(self.sets),
                "notes": notes,
                "experts": {
                    name: self.recipe.models[name].model_dump(include={"least_storms", "overlap"})
                    for name in self.recipe.gates()
                },
            },
            after=after,
            **self.cost,
        )

    def _add_variants(self) -> Job:
        fitted = self.models.variants
        return self.builder.add(
            "compare_variants",
            outputs=["variants.csv"],
            inputs={
                "folds": "folds.parquet",
                "held_out": "held_out.npz",
                "places": TRAIN.places,
                "variants": [self._fits(each) for each in fitted.values()],
            },
            settings={
                "title": self.builder.task.recipe,
                "simulated": self.inventory.description.simulated,
                "variants": {
                    title: {
                        **self._held_out(recipe),
                        "calibration": recipe.calibration,
                        "blend": self._blending(recipe),
                    }
                    for title, recipe in self.builder.recipes.variants.items()
                },
                "order": list(fitted),
            },
            after={
                "ensemble": self.ensemble.key,
                **{f"variant '{title}'": each.keys() for title, each in fitted.items()},
            },
            uses=[CONSENSUS] * any(r.consensus for r in self.builder.recipes.variants.values()),
            megabytes=self.cost["megabytes"],
            seconds=self.cost["seconds"] * len(fitted),
        )
