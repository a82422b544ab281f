"""Dealing each model's folds into batches, since starting a job costs seconds."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from skyfold.config.feature_sets import FEATURE_SETS
from skyfold.config.recipe import Recipe
from skyfold.files import digest
from skyfold.learn.kinds import ALL_KINDS, NETWORKS
from skyfold.learn.spec import FIRST_STAGE, ModelSpec, Role
from skyfold.workflow.feature_inputs import copies_of, has_support
from skyfold.workflow.resources import Cost

if TYPE_CHECKING:
    from skyfold.workflow.checked_task import CheckedTask

TYPICAL_COLUMNS = 300
TORCH_MEGABYTES = 1500
SECONDS_PER_EMBEDDING_STEP = 0.03


def code_of(spec: ModelSpec) -> list[str]:
    """A model's learner, and the network that is fitted with it, if there is one."""
    sets = [FEATURE_SETS[name] for name in spec.features or () if spec.kind != "constant"]
    return [ALL_KINDS[spec.kind].learner, *(s.network for s in sets if s.arrays and s.network)]


def _candidates(name: str, spec: ModelSpec) -> dict[str, ModelSpec]:
    """A candidate is named after its values, so that it stays as the search grows."""
    if not spec.search:
        return {name: spec}
    return {f"{name}.{digest(_searched(spec, each))[:8]}": each for each in spec.candidates()}


def _searched(spec: ModelSpec, candidate: ModelSpec) -> dict[str, Any]:
    return candidate.model_dump(include=set(spec.search))


@dataclass(frozen=True)
class _Batch:
    spec: ModelSpec
    role: Role
    seed: int
    folds: list[tuple[str, int]]
    final: bool

    @property
    def is_neural(self) -> bool:
        return self.spec.kind in NETWORKS or len(code_of(self.spec)) > 1


class FitBatches:
    """No result depends on the batches. Variants share those of an identical model."""

    def __init__(self, task: "CheckedTask") -> None:
        self.task = task
        self._batches: dict[str, _Batch] = {}
        self._shared: dict[str, list[str]] = {}
        self._of_recipe = {"": self._add_recipe(task.recipe, "")}
        for title, recipe in task.recipes.variants.items():
            self._of_recipe[title] = self._add_recipe(recipe, f"variant-{digest(title)[:6]}.")

    def features(self, model: str, batch: str) -> dict[str, list[str]]:
        """One file for each of a model's feature sets, in each form of the rows that it uses."""
        spec, files = self._batches[f"{model}/{batch}"].spec, self.task.features.files
        sets = list(dict.fromkeys(spec.features or ()))
        return {
            "train": files("train", sets),
            "lone": files("lone", sets) * has_support(sets),
            "unlabelled": files("test", sets) * bool(spec.pseudo_label),
            "copies": [file for table in copies_of(spec.augment) for file in files(table, sets)],
            "given": [self.task.copy_of(path) for path in (spec.oof, spec.test) if path],
            "test_rows": self.task.piece("test-rows.parquet") if spec.oof else [],
        }

    def settings(self, model: str, batch: str) -> dict[str, Any]:
        """All that a batch's results depend on, besides its inputs and code."""
        found = self._batches[f"{model}/{batch}"]
        spec = found.spec.model_dump(exclude={"seeds", "blend"})
        work: dict[str, Any] = {
            "role": found.role,
            "seed": found.seed,
            "folds": found.folds,
            "final": found.final,
        }
        if found.spec.oof:
            paths, about = filter(None, (found.spec.oof, found.spec.test)), self.task.description
            hashes = [*map(self.task.hash_of, paths), self.task.hashes("test-rows.parquet")]
            work["given"] = {"id": about.id, "hashes": hashes}
        return {"model": spec, **work, **self.task.target()}

    def code(self, model: str, batch: str) -> list[str]:
        """What a batch calls by name."""
        return code_of(self._batches[f"{model}/{batch}"].spec)

    def checkpoints(self, model: str, batch: str) -> str | None:
        """The folder from which a network resumes."""
        neural = self._batches[f"{model}/{batch}"].is_neural
        return self.task.path(f".state/checkpoints/{model}/{batch}") if neural else None

    def cost(self, model: str, batch: str) -> Cost:
        """A batch that trains an AlexNet also asks for a GPU."""
        found = self._batches[f"{model}/{batch}"]
        per_row = 0.04 + 3 * self.task.costs.array_megabytes(found.spec.features or [])
        return Cost(
            self._rows_used(found.spec) * per_row + TORCH_MEGABYTES * found.is_neural,
            self._seconds_per_fit(found.spec) * (len(found.folds) + found.final),
            found.spec.kind in NETWORKS,
        )

    def of_recipe(self, variant: str = "") -> dict[str, Any]:
        """The fields of `skyfold.model.held_out.Fits`."""
        recipe = self.task.recipes.variants.get(variant, self.task.recipe)
        return {
            "batches": self._of_recipe[variant],
            "roles": {name: recipe.role(spec) for name, spec in recipe.models.items()},
            "gates": recipe.gates(),
            "threshold": recipe.two_stage and recipe.two_stage.threshold,
            "schemes": list(self.task.recipes.schemes),
            "layout": self.task.description.layout,
            "classes": self.task.description.classes,
            "metric": self.task.description.scored_by,
            "searches": {
                name: {own: _searched(spec, each) for own, each in _candidates(name, spec).items()}
                for name, spec in recipe.models.items()
                if spec.search
            },
        }

    def predictions(self, *variants: str) -> list[str]:
        """The held-out predictions of these variants, or of the recipe itself."""
        models = (each for title in variants or [""] for each in self._of_recipe[title].values())
        names = dict.fromkeys(name for seeds in models for batches in seeds for name in batches)
        return [self.task.path(f"oof/{name}/predictions.npz") for name in names]

    def final_fits(self) -> list[str]:
        """The recipe's fits on all rows."""
        last = (batches[-1] for seeds in self._of_recipe[""].values() for batches in seeds)
        return [self.task.path(f"oof/{name}/model") for name in dict.fromkeys(last)]

    def all_files(self) -> list[str]:
        """The outputs of every batch."""
        return [f"oof/{n}/{file}" for n in self._batches for file in ("predictions.npz", "model")]

    def _add_recipe(self, recipe: Recipe, prefix: str) -> dict[str, list[list[str]]]:
        models = {name: (spec, recipe.role(spec)) for name, spec in recipe.models.items()}
        if recipe.two_stage:
            models[FIRST_STAGE] = recipe.two_stage.gate, "gate"
        return {
            own: [self._add_seed(prefix + own, each, role, seed) for seed in each.seeds]
            for name, (spec, role) in models.items()
            for own, each in _candidates(name, spec).items()
        }

    def _add_seed(self, name: str, spec: ModelSpec, role: Role, seed: int) -> list[str]:
        identity = digest(spec.model_dump(exclude={"seeds", "blend"}), role, seed)
        if identity not in self._shared:
            schemes = self.task.recipes.schemes
            folds = [(scheme, fold) for scheme, count in schemes.items() for fold in range(count)]
            fits = len(folds) + 1
            seconds = fits * self._seconds_per_fit(spec)
            count = min(fits, int(seconds / max(self.task.config.job_seconds, 1e-9)) + 1)
            self._shared[identity] = [f"{name}/seed{seed}-part{part}" for part in range(count)]
            for part, batch in enumerate(self._shared[identity]):
                own = folds[part * fits // count : (part + 1) * fits // count]
                self._batches[batch] = _Batch(spec, role, seed, own, part == count - 1)
        return self._shared[identity]

    def _rows_used(self, spec: ModelSpec) -> int:
        size = self.task.inventory.splits["train"].size
        return min(size, spec.most_rows or size)

    def _seconds_per_fit(self, spec: ModelSpec) -> float:
        kind, about = ALL_KINDS[spec.kind], self.task.description
        if spec.kind in NETWORKS:
            side = self.task.recipe.feature_options.pixels.side
            return kind.seconds_per_cell * spec.steps * spec.batch * side**2
        columns = len(about.columns) or TYPICAL_COLUMNS
        trees = spec.trees * max(1, len(about.classes)) if "trees" in kind.settings else 1
        learner = kind.seconds_per_cell * self._rows_used(spec) * columns * trees
        embeddings = len(code_of(spec)) - 1
        return learner + embeddings * spec.embedding_steps * SECONDS_PER_EMBEDDING_STEP
