"""What the rules from raw data to features read. None of them sees a label.

A table is `train`, `test`, `lone` (training rows without history or neighbours), or perturbed
copies of the training rows.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from snakemake.io import ancient

from skyfold.config.feature_options import WEIGHTS_FILE
from skyfold.config.feature_sets import FEATURE_SETS, MAPS, foundations, with_foundations
from skyfold.files import digest, file_digest
from skyfold.learn.spec import Augmentation

if TYPE_CHECKING:
    from skyfold.workflow.checked_task import CheckedTask

_COPY = "-copy-"


def copies_of(augment: Augmentation | None) -> dict[str, dict[str, Any]]:
    """The tables that an augmentation needs, each with the keywords that make it."""
    how = augment.model_dump(exclude={"copies", "classes"}) if augment else {}
    each = [{"copy": number + 1, **how} for number in range(augment.copies if augment else 0)]
    return {f"train{_COPY}{digest(keywords)[:8]}": keywords for keywords in each}


def has_support(sets: list[str]) -> bool:
    """Whether any of these sets looks at other rows."""
    return any(FEATURE_SETS[name].support for name in sets)


class FeatureInputs:
    """For all feature sets of a task's recipe and its variants."""

    def __init__(self, task: "CheckedTask") -> None:
        self.task, self.traits, self.splits = task, task.inventory.traits, task.inventory.splits
        specs = [s for each in (task.recipe, *task.recipes.variants.values()) for s in each.specs()]
        self.sets = with_foundations(
            (n for spec in specs for n in spec.features or ()), self.traits
        )
        self.refuses_rows = any(FEATURE_SETS[name].source == "kelvin" for name in self.sets)
        self._copies = {n: how for spec in specs for n, how in copies_of(spec.augment).items()}

    def split(self, table: str) -> str:
        """The split whose rows a table has."""
        return "test" if table == "test" else "train"

    def files(self, table: str, sets: list[str] | None = None) -> list[str]:
        """The files of these sets, or of all."""
        return [self.task.path(self._file(table, name)) for name in sets or self.sets]

    def code(self, name: str) -> list[str]:
        """A set's function, if it has one."""
        return list(filter(None, [FEATURE_SETS[name].function]))

    def settings(self, name: str) -> dict[str, Any]:
        """A set's line in the registry, its keywords, and the hash of any local weights."""
        entry = FEATURE_SETS[name]
        options = self.task.description.options(entry.options)
        options |= self.task.recipe.options([name]).get(name, {})
        weights = {str(path): file_digest(Path(path)) for path in self.weights(name)}
        return {**entry._asdict(), "options": options, "weights": weights}

    def weights(self, name: str) -> list[Any]:
        """The file of a network's weights, if it is local."""
        folder = self.task.recipe.options([name]).get(name, {}).get("weights")
        local = folder and Path(folder, WEIGHTS_FILE).is_file()
        return [ancient(f"{folder}/{WEIGHTS_FILE}")] if local else []

    def maps(self, name: str, shard: str) -> str:
        """The maps that a set is measured on."""
        return self.task.path(f"maps/{FEATURE_SETS[name].source}-{shard}.arrow")

    def points(self, shard: str) -> Any:
        """The staged points of a shard, or those that a copy of it starts from."""
        return self.task.piece(f"{shard.partition(_COPY)[0]}.arrow")

    def points_hash(self, shard: str) -> str:
        """Of those points."""
        return self.task.shard_hash(shard.partition(_COPY)[0])

    def copy(self, shard: str) -> dict[str, Any]:
        """How to perturb a shard's tracks, if it is a copy."""
        return self._copies.get(f"train{_COPY}{shard.partition(_COPY)[2]}", {})

    def found_in_decoding(self, split: str) -> list[str]:
        """The shards that say where each track is, or which frames cannot be judged."""
        return list(map(self.task.path, self._found_in_decoding(split)))

    def order(self, table: str) -> Any:
        """The file whose ids are a table's rows."""
        split = self.split(table)
        staged = self.task.piece(f"{split}-rows.parquet")
        return self.files(split, ["place"])[0] if self.refuses_rows else staged

    def shards(self, table: str, name: str) -> list[Any]:
        """The shards of a set. The checkpoint stages those that need no measuring."""
        if piece := self._staged(table, name):
            return [self.task.piece(piece)]
        return list(map(self.task.path, self._shards(table, name)))

    def hashes(self, table: str, name: str) -> dict[str, str | None]:
        """Of the staged pieces that gathering a set reads."""
        pieces = [f"{self.split(table)}-rows.parquet", *filter(None, [self._staged(table, name)])]
        return self.task.hashes(*pieces)

    def context(self, table: str, name: str) -> dict[str, Any]:
        """The rows, the sets that this one builds on, and any weather and earlier rows."""
        entry, bases = FEATURE_SETS[name], foundations(name, self.traits)
        continues = table == "test" and entry.looks_back and self.task.inventory.continues
        return {
            "places": self.task.path(self._file(table, "place")),
            "features": [self.task.path(self._file(table, base)) for base in bases],
            "weather": [self.task.weather.table(self.split(table))] * ("weather" in entry.needs),
            "earlier_places": self.files("train", ["place"]) * continues,
            "earlier_features": [self.task.path(self._file("train", b)) for b in bases] * continues,
        }

    def reserved(self, name: str) -> list[str]:
        """The names that a set's columns give way to: a table's own, or another set's."""
        entry = FEATURE_SETS[name]
        shared = [column for other, column in entry.gives_way if other in self.sets]
        return [*shared, *list(self.task.description.columns) * (entry.source == "context")]

    def context_settings(self, table: str) -> dict[str, Any]:
        """What a context must know of the task."""
        return {"alone": table == "lone", "series": self.task.description.series}

    def all_decoded(self) -> list[str]:
        """Every shard of maps, or the places of the tracks."""
        sources = {FEATURE_SETS[name].source for name in self.sets}
        shards = [shard for split in self.splits.values() for shard in split.shards]
        maps = [
            f"maps/{kind}-{shard}.arrow" for kind in MAPS if kind in sources for shard in shards
        ]
        return maps + [name for split in self.splits for name in self._track_places(split)]

    def tables(self) -> list[str]:
        """The tables with all sets side by side."""
        names = [*self.splits, *["lone"] * has_support(self.sets)]
        return [f"features/{name}.parquet" for name in names]

    def all_files(self) -> list[str]:
        """Every shard, set and table."""
        files = self.tables()
        for table in (*(Path(file).stem for file in self.tables()), *self._copies):
            for name in self.sets:
                files += [self._file(table, name), *self._shards(table, name)]
        for split in self.splits:
            files += [self._file(split, "place"), self._file(split, "rows")]
            files += self._found_in_decoding(split)
        return list(dict.fromkeys(files))

    def _file(self, table: str, name: str) -> str:
        entry = FEATURE_SETS.get(name)
        as_in_training = not entry or (table == "lone" and not entry.support)
        return f"feature_sets/{self.split(table) if as_in_training else table}/{name}.parquet"

    def _found_in_decoding(self, split: str) -> list[str]:
        shards = self.splits[split].shards
        if self.refuses_rows:
            return [f"shards/problems/kelvin-{shard}.parquet" for shard in shards]
        return self._track_places(split)

    def _track_places(self, split: str) -> list[str]:
        return [f"shards/place/{split}.parquet"] * ("points" in self.traits)

    def _staged(self, table: str, name: str) -> str | None:
        return f"{self.split(table)}.parquet" if FEATURE_SETS[name].source == "columns" else None

    def _shards(self, table: str, name: str) -> list[str]:
        if FEATURE_SETS[name].source in ("columns", "context"):
            return []
        copy = table.removeprefix("train") if table in self._copies else ""
        shards = self.splits[self.split(table)].shards
        return [f"shards/{name}/{shard}{copy}.parquet" for shard in shards]


class WeatherInputs:
    """For a task with `weather`."""

    def __init__(self, task: "CheckedTask") -> None:
        self.task, self.asked = task, task.settings.weather
        self._files = self.asked.files() if self.asked else {}

    def table(self, split: str) -> str:
        """A split's hourly weather. Without the archive, one table serves both."""
        period = split if self.asked and self.asked.archive else "files"
        return self.task.path(f"weather/{period}.parquet")

    def copies(self, source: str) -> list[Any]:
        """The files of KNMI or of Open-Meteo."""
        return list(map(self.task.copy_of, self._files[source]))

    def hashes(self) -> dict[str, list[str]]:
        """Of those files."""
        return {f"{s} weather": list(map(self.task.hash_of, f)) for s, f in self._files.items()}

    def archive(self, split: str) -> list[str]:
        """The archive's answer, named after the request."""
        site = self.task.description.site
        if not (self.asked and self.asked.archive and site):
            return []
        server = [digest(self.asked.archive_url)[:8]] * bool(self.asked.archive_url)
        request = [*map(str, site), *self.task.inventory.splits[split].period, *server]
        return [self.task.path(f"archive/{'_'.join(request)}.json")]
