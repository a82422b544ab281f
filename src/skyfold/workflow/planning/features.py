"""The jobs from raw data to feature tables. None of them sees a label."""

from functools import cache, partial
from pathlib import Path
from typing import Any

from skyfold.workflow.feature_options import WEIGHTS_FILE
from skyfold.workflow.feature_sets import AUGMENT, FEATURE_SETS, MAPS, foundations
from skyfold.workflow.files import digest, file_digest
from skyfold.workflow.job import Job
from skyfold.workflow.planning.builder import Builder
from skyfold.workflow.planning.views import LONE, TEST, TRAIN, View, copy_views
from skyfold.workflow.planning.weather import add_weather


def has_context(sets: list[str]) -> bool:
    return any(FEATURE_SETS[name].support for name in sets)


def array_megabytes(sets: list[str], options: dict[str, dict[str, Any]]) -> float:
    """The size of one row's frames."""
    if "pixels" not in sets:
        return 0
    frames = 1 + len(options.get("earlier_pixels", {}).get("hours", ()))
    return float(frames * options["pixels"]["side"] ** 2 / 1e6)


class FeaturePlan:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.inventory = builder.inventory
        self.weather = cache(partial(add_weather, builder))
        recipes = [builder.recipes.main, *builder.recipes.variants.values()]
        specs = [spec for recipe in recipes for spec in recipe.specs()]
        self.sets = self.with_foundations([s for spec in specs for s in spec.features or ()])
        self.options = builder.recipes.main.options(self.sets)
        self._weights = self._hash_local_weights()
        views = [View(split) for split in self.inventory.splits]
        views += [LONE] if has_context(self.sets) else []
        views += [view for spec in specs for view in copy_views(spec.augment)]
        self.tables = {view: self._add_table(view) for view in dict.fromkeys(views)}

    def with_foundations(self, sets: list[str]) -> list[str]:
        bases = [base for name in sets for base in foundations(name, self.inventory.facts)]
        return [name for name in FEATURE_SETS if name in sets or name in bases]

    def key(self, view: View, sets: list[str]) -> str:
        """Changes when these sets' columns may, whatever else is in the table or its shards."""
        split, parts = self.inventory.splits[view.split], []
        for name in self.with_foundations(sets):
            source, function = FEATURE_SETS[name][:2]
            modules = ["scripts.join_features", function]
            parts += [name, self._options(name), self._weights.get(name)]
            if source in MAPS:
                modules += ["scripts.decode_frames", MAPS[source], "scripts.measure_frames"]
                parts.append(self.inventory.description.camera(source))
            if source == "points":
                modules += ["scripts.decode_tracks", "scripts.measure_tracks"]
                modules += [AUGMENT] if view.copy else []
            if "weather" in FEATURE_SETS[name].needs:
                parts.append(self.weather(view.split).key)
            if FEATURE_SETS[name].looks_back and self._continues(view):
                parts.append(self.key(TRAIN, [name]))
            parts.append(self.builder.code.of(*modules))
        return digest(split.rows, split.content, view.name, parts)

    def uses_weather(self, sets: list[str]) -> bool:
        return any("weather" in FEATURE_SETS[name].needs for name in sets)

    def context_settings(self, sets: list[str]) -> dict[str, list[str]]:
        """Each of the sets that needs a context, with those that it builds on."""
        wanted = [name for name in sets if FEATURE_SETS[name].source == "context"]
        return {name: foundations(name, self.inventory.facts) for name in wanted}

    def points(self, split: str, shard: str) -> Job:
        content, size = self.inventory.splits[split].shards[shard]
        job = self.builder.add(
            "decode_tracks",
            shard,
            outputs=[f"points/{shard}.arrow"],
            inputs={"shard": f"inputs/{shard}.arrow"},
            after={"tracks": content},
            megabytes=size * 0.03,
            seconds=size * 1e-4,
        )
        # The file's name serves error messages only, so it is no part of the basis.
        job.settings["file"] = self.inventory.splits[split].file
        return job

    def _continues(self, view: View) -> bool:
        looks_back = any(FEATURE_SETS[name].looks_back for name in self.sets)
        return view == TEST and self.inventory.continues and looks_back

    def _options(self, name: str) -> dict[str, Any]:
        of_task = self.inventory.description.options(FEATURE_SETS[name].options)
        return of_task | self.options.get(name, {})

    def _hash_local_weights(self) -> dict[str, str]:
        files = {
            n: Path(o["weights"], WEIGHTS_FILE) for n, o in self.options.items() if "weights" in o
        }
        return {name: file_digest(path) for name, path in files.items() if path.is_file()}

    def _add_table(self, view: View) -> Job:
        size = self.inventory.splits[view.split].size
        context = self.context_settings(self.sets)
        return self.builder.add(
            "join_features",
            view.name,
            outputs=[view.table, view.places],
            inputs={
                "own": self._own_features(view),
                "earlier": self._own_features(TRAIN) if self._continues(view) else None,
                "weather": self.weather(view.split).outputs[0]
                if self.uses_weather(self.sets)
                else None,
            },
            settings={
                "context": context,
                "options": self.builder.recipes.main.options(context),
                "alone": view.alone,
            },
            after={f"features '{name}'": self.key(view, [name]) for name in self.sets},
            uses=[FEATURE_SETS[name].function for name in context],
            megabytes=size * (0.006 + 3 * array_megabytes(self.sets, self.options)),
            seconds=size * 1e-4,
        )

    def _own_features(self, view: View) -> dict[str, Any]:
        """The files with each row's own features: a list of shards for each source."""
        split = self.inventory.splits[view.split]
        sources = {FEATURE_SETS[name].source for name in self.sets} - {"context", "columns"}
        shards = [
            [self._add_shard(source, shard, view).outputs[0] for shard in split.shards]
            for source in sorted(sources)
        ]
        if "columns" in self.sets:
            shards.append([f"inputs/{view.split}.parquet"])
        return {"rows": f"inputs/{view.split}-rows.parquet", "shards": shards}

    def _add_shard(self, source: str, shard: str, view: View) -> Job:
        content, size = self.inventory.splits[view.split].shards[shard]
        sets = [name for name in self.sets if FEATURE_SETS[name].source == source]
        uses = [FEATURE_SETS[name].function for name in sets]
        settings: dict[str, Any] = {"sets": {name: self._options(name) for name in sets}}
        name, kind = f"{source}-{shard}", "tracks" if source == "points" else "frames"
        if source == "points":
            decoded = self.points(view.split, shard)
            settings["copy"] = dict(view.copy)
            uses += [AUGMENT] if view.copy else []
        else:
            decoded = self.builder.add(
                "decode_frames",
                name,
                outputs=[f"maps/{name}.arrow"],
                inputs={"shard": f"inputs/{shard}.parquet"},
                settings={"kind": source, "camera": self.inventory.description.camera(source)},
                after={"images": content},
                uses=[MAPS[source]],
                seconds=size * 0.02,
            )
        return self.builder.add(
            f"measure_{kind}",
            name + view.suffix,
            outputs=[f"shards/{kind}/{name}{view.suffix}.parquet"],
            inputs={"decoded": decoded.outputs[0]},
            settings=settings,
            after={
                "points" if source == "points" else "maps": decoded.key,
                **{f"weights of {n}": content for n, content in self._weights.items() if n in sets},
            },
            uses=uses,
            megabytes=decoded.megabytes + 500 * ("resnet18" in sets),
            seconds=decoded.seconds * (5 if "resnet18" in sets else 1),
        )
