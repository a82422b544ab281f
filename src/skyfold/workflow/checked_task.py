"""A task whose data is checked: the files and settings that its rules name."""

from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.io import ancient

from skyfold.config.inventory import Inventory, SplitSummary
from skyfold.config.recipes import resolve
from skyfold.config.schema import Config
from skyfold.errors import InputError
from skyfold.files import read_json
from skyfold.workflow.deployment_inputs import DeploymentInputs
from skyfold.workflow.ensemble_inputs import EnsembleInputs
from skyfold.workflow.feature_inputs import FeatureInputs, WeatherInputs
from skyfold.workflow.file_names import can_be_input
from skyfold.workflow.fit_batches import FitBatches
from skyfold.workflow.manifest import manifest_of
from skyfold.workflow.resources import Costs

_PUBLISHED = ("model", "model/model.json", "oof.parquet", ".state/published")
_PIECES = {
    "train-rows.parquet": "training rows",
    "train-labels.parquet": "training labels",
    "test-rows.parquet": "test rows",
    "test-labels.parquet": "test labels",
    "order.parquet": "sample submission",
}


class CheckedTask:
    """The checkpoint rewrites all pieces, so rules take them as `ancient` and track hashes."""

    def __init__(self, name: str, config: Config) -> None:
        self.name, self.config, self.settings = name, config, config.tasks[name]
        self.folder = Path(config.results, name)
        self.inventory = Inventory.load(self.folder / "inputs")
        self.description = self.inventory.description
        self.recipes = resolve(name, self.settings, self.inventory)
        self.recipe = self.recipes.main
        self._check_ids_to_explain()
        self.costs, self.weather = Costs(self), WeatherInputs(self)
        self.features = FeatureInputs(self)
        self.fits, self.ensemble = FitBatches(self), EnsembleInputs(self)
        self.deployment = DeploymentInputs(self)

    def path(self, name: str) -> str:
        """A file of the task's folder."""
        return f"{self.folder}/{name}"

    def piece(self, name: str) -> Any:
        """A piece of the checked data, or nothing if there is none."""
        return ancient(self.path(f"inputs/{name}")) if name in self.inventory.pieces else []

    def hashes(self, *pieces: str) -> dict[str, str | None]:
        """The hashes of these pieces, by their names in words."""
        return {_PIECES.get(name, name): self.inventory.pieces.get(name) for name in pieces}

    def copy_of(self, file: str) -> Any:
        """The staged copy of a user's file."""
        return self.piece(self.inventory.copies[str(Path(file))])

    def hash_of(self, file: str) -> str:
        """The hash of that copy."""
        return self.inventory.pieces[self.inventory.copies[str(Path(file))]]

    def originals(self) -> dict[str, str]:
        """The user's name for each copy, for messages."""
        return {self.path(f"inputs/{piece}"): file for file, piece in self.inventory.copies.items()}

    def split_of(self, shard: str) -> SplitSummary:
        """The split that a shard belongs to."""
        return self.inventory.splits[shard.partition("-")[0]]

    def shard_hash(self, shard: str) -> str:
        """The hash of a shard's raw data."""
        return self.split_of(shard).shards[shard][0]

    def staged_shards(self, split: str) -> list[Any]:
        """The shards of a split as the layout staged them."""
        shards = self.inventory.splits[split].shards
        return [self.piece(name) for name in self.inventory.pieces if Path(name).stem in shards]

    def images(self) -> list[Any]:
        """The folders of raw frames. Naming each image would slow every start."""
        return [ancient(path) for path in self.settings.raw_paths().values() if can_be_input(path)]

    def target(self) -> dict[str, Any]:
        """What folds and fits must know of the task."""
        return {"classes": self.description.classes, "series": self.description.series}

    def if_tested(self, *names: str) -> list[str]:
        """These files, if there is a test set."""
        return [self.path(name) for name in names if "test" in self.inventory.splits]

    def if_varied(self, *names: str) -> list[str]:
        """These files, if the recipe has variants."""
        return [self.path(name) for name in names if self.recipes.variants]

    def manifest(self) -> dict[str, Any]:
        """What the run is made from."""
        return self._manifest

    def targets(self, stage: str | None) -> list[str]:
        """The files that a stage stands for; with None, those of a whole run."""
        if stage:
            # Whatever gives predictions is published, scored and put on record.
            recorded = stage in ("ensemble", "submit", "explain", "curtail", "traffic", "report")
            record = ["manifest.json", *_PUBLISHED, *self.features.tables()] * recorded
            return [self.path(name) for name in (*self._stages[stage], *record)]
        kept = (n for n in self.results() if self.config.keep_maps or not n.startswith("maps/"))
        return list(map(self.path, kept))

    def results(self) -> list[str]:
        """Every result, within the task's folder."""
        return [name for each in self._stages.values() for name in each]

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        return manifest_of(self)

    @cached_property
    def _stages(self) -> dict[str, list[str]]:
        asked, tested = self.settings, "test" in self.inventory.splits
        return {
            "check": [".state/checked"],
            "maps": self.features.all_decoded(),
            "features": self.features.all_files(),
            "folds": ["folds.parquet", "all_folds.parquet"],
            "oof": self.fits.all_files(),
            "calibrate": ["calibrators.json"],
            "ensemble": [
                *_PUBLISHED,
                "metrics.json",
                *(f"ensemble/{name}" for name in ("model", "held_out.npz", "search.json")),
                *(f"ensemble/{name}.parquet" for name in ("oof", "predicted")),
                *["variants.csv"] * bool(self.recipes.variants),
                *["to_label.csv"] * bool(self.inventory.unlabelled),
            ],
            "submit": ["submission.csv", "predictions.csv"] * tested,
            "explain": ["explanations"] * bool(asked.explain),
            "curtail": ["curtailment", "ensemble/policy"] * bool(asked.curtail)
            + self.deployment.exposures(),
            "traffic": ["traffic.csv"] * bool(asked.traffic),
            "label": ["labelled"] * bool(asked.cameras),
            "report": ["manifest.json", "report.html"],
        }

    def _check_ids_to_explain(self) -> None:
        if self.settings.explain and (asked := self.settings.explain.ids):
            known = set(read_json(self.folder / "inputs" / "ids.json"))
            if missing := [name for name in asked if name not in known]:
                cause = f"no training or test row has the id '{missing[0]}'"
                raise InputError(f"config: tasks.{self.name}.explain.ids: {cause}")
