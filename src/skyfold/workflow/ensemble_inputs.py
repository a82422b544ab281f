"""What the rules from the fits to the saved model, the scores and the report read."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from skyfold.config import feature_sets
from skyfold.config.feature_sets import FEATURE_SETS, MAPS, foundations, with_foundations
from skyfold.config.layouts import LAYOUTS
from skyfold.config.plugins import PLUGINS, PROVIDERS
from skyfold.config.recipe import Recipe
from skyfold.workflow.feature_inputs import has_support
from skyfold.workflow.fit_batches import code_of

if TYPE_CHECKING:
    from skyfold.workflow.checked_task import CheckedTask

_WEATHER_CODE = [feature_sets.COMBINE_WEATHER, feature_sets.MISSING_HOURS]


class EnsembleInputs:
    """For the models that are blended, and the feature sets that those use."""

    def __init__(self, task: "CheckedTask") -> None:
        self.task, self.recipe, self.traits = task, task.recipe, task.inventory.traits
        self.shipped = self.recipe.specs(blended_only=True)
        self.sets = with_foundations(
            (n for m in self.shipped for n in m.features or ()), self.traits
        )
        self._layout = LAYOUTS[task.description.layout].layout
        uses_weather = any("weather" in FEATURE_SETS[name].needs for name in self.sets)
        self._weather_splits = list(task.inventory.splits) * uses_weather
        self._context_code = [
            *[feature_sets.CONSENSUS] * self.recipe.consensus,
            *[feature_sets.SCENE_SUMS] * self.recipe.adapt,
        ]

    def features(self, split: str) -> list[str]:
        """The sets of a split, if the task has it."""
        return self.task.features.files(split, self.sets) * (split in self.task.inventory.splits)

    def weather(self) -> list[str]:
        """The hourly weather of each split, if it is used."""
        return list(map(self.task.weather.table, self._weather_splits))

    def rows_to_count(self) -> list[str]:
        """All rows of each split, where some may lack weather or have a problem."""
        wanted = self._weather_splits or self.task.features.refuses_rows
        splits = self.task.inventory.splits if wanted else ()
        return [self.task.features.files(split, ["rows"])[0] for split in splits]

    def test(self, only_if_labelled: bool) -> dict[str, Any]:
        """The test rows, with their predictions and any labels."""
        labels = self.task.piece("test-labels.parquet")
        wanted = bool(labels) or not only_if_labelled
        return {
            "test_rows": self.task.if_tested("feature_sets/test/rows.parquet") * wanted,
            "test_labels": labels,
            "test_predictions": self.task.if_tested("predictions.csv") * wanted,
        }

    def blending(self, recipe: Recipe | None = None) -> dict[str, Any]:
        """The settings of `skyfold.learn.crossfit.cross_fit`."""
        recipe = recipe or self.recipe
        return {
            "method": recipe.blend,
            "calibration": recipe.final_calibration,
            "members": [at for at, spec in enumerate(recipe.models.values()) if spec.blend],
            "consensus": recipe.consensus,
            "adapt": recipe.adapt,
            "smooth": recipe.smooth,
            "youth": recipe.youth and recipe.youth.model_dump(),
            "series": self.task.description.series,
        }

    def model_info(self) -> dict[str, Any]:
        """The fields of `skyfold.model.folder.ModelInfo` that need no fitting."""
        recipe, about = self.recipe, self.task.description
        roles = {name: recipe.role(spec) for name, spec in recipe.models.items() if spec.blend}
        context = [name for name in self.sets if FEATURE_SETS[name].source == "context"]
        used = [
            ("layout", about.layout),
            *(("feature set", name) for name in self.sets),
            *(("kind of model", spec.kind) for spec in self.shipped),
        ]
        return {
            "description": asdict(about),
            "sets": self.sets,
            "context": {name: foundations(name, self.traits) for name in context},
            "supports": list(filter(None, (FEATURE_SETS[name].support for name in context))),
            "reserved": {name: self.task.features.reserved(name) for name in self.sets},
            "roles": roles,
            "threshold": recipe.two_stage and recipe.two_stage.threshold,
            "consensus": recipe.consensus,
            "options": recipe.options(self.sets),
            "gates": {name: gate for name, gate in recipe.gates().items() if name in roles},
            "plugins": [
                [*each, PLUGINS[PROVIDERS[each]].rpartition("/")[2]]
                for each in dict.fromkeys(used)
                if each in PROVIDERS
            ],
        }

    def scoring(self) -> dict[str, Any]:
        """What the scores and the report must know of the task."""
        shown = {"kind", "gate", "least_storms", "overlap"}
        forward = " Predict each from earlier ones only." * ("forward" in self.task.recipes.schemes)
        given = [
            f"The folds behind '{name}' must be the task's, or its score leaks.{forward}"
            for name, spec in self.recipe.models.items()
            if spec.oof
        ]
        return {
            "description": asdict(self.task.description),
            "models": {n: spec.model_dump(include=shown) for n, spec in self.recipe.models.items()},
            "lone": has_support(self.sets),
            "notes": self.task.inventory.notes,
            "doubts": [*self.task.inventory.doubts, *filter(None, [self.recipe.note]), *given],
        }

    def variants(self) -> dict[str, Any]:
        """How to gather, calibrate and blend each variant."""
        return {
            "title": self.task.settings.recipe,
            "simulated": self.task.description.simulated,
            "variants": {
                title: {
                    "fits": self.task.fits.of_recipe(title),
                    "calibration": recipe.calibration,
                    "blend": self.blending(recipe),
                }
                for title, recipe in self.task.recipes.variants.items()
            },
        }

    def routing_code(self) -> list[str]:
        """The layout routes to experts."""
        return [self._layout] * bool(self.recipe.gates())

    def model_code(self) -> list[str]:
        """What it takes to apply the model to features."""
        learners = [name for spec in self.shipped for name in code_of(spec)]
        # A model opens only with all its plug-ins.
        added = [FEATURE_SETS[n].function for n in self.sets if ("feature set", n) in PROVIDERS]
        return [self._layout, *learners, *added, *self._context_code]

    def feature_code(self) -> list[str]:
        """What it takes to blend, and to make the features of the probe."""
        entries = [FEATURE_SETS[name] for name in self.sets]
        return [
            self._layout,
            *(each.function for each in entries if each.function),
            *(MAPS[each.source] for each in entries if each.source in MAPS),
            *self._context_code,
            *_WEATHER_CODE * bool(self._weather_splits),
        ]

    def scoring_code(self) -> list[str]:
        """The layout adds scores of its own."""
        return [self._layout, *_WEATHER_CODE * bool(self._weather_splits)]

    def variants_code(self) -> list[str]:
        """What any variant may need to blend."""
        return [self._layout, feature_sets.CONSENSUS, feature_sets.SCENE_SUMS]

    def report_code(self) -> list[str]:
        """The report applies the model, and decodes some frames again."""
        networks = ["skyfold.nets.grad_cam"] * any(spec.kind == "alexnet" for spec in self.shipped)
        return [
            *self.model_code(),
            *[MAPS["kelvin"]] * ("kelvin" in self.traits),
            *networks,
        ]
