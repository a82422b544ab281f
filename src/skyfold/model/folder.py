"""The layout of a saved model. It holds JSON, plain arrays and each library's own format."""

import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from skyfold.config.description import Description
from skyfold.config.plugins import REGISTRIES
from skyfold.errors import InputError
from skyfold.files import read_json, write_json
from skyfold.model.migrations import FORMAT, migrated
from skyfold.paths import SHIPPED

INFO = "model.json"
MEMBERS = "members"
WEATHER = "weather.parquet"
EARLIER = "earlier.parquet"
PROBE = "probe"


@dataclass
class ModelInfo:
    """What `model.json` holds."""

    description: Description
    sets: list[str]
    context: dict[str, list[str]]
    """Each set that needs a context, with those that it builds on."""
    supports: list[str]
    """The columns that are zero where a row has no history or neighbours."""
    reserved: dict[str, list[str]]
    """For each set, the names that its columns give way to."""
    roles: dict[str, str]
    """The blended models, in the order that the ensemble takes them."""
    threshold: float | None
    consensus: bool
    ensemble: dict[str, Any]
    novelty: dict[str, Any]
    options: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The `feature_options` of the sets in use."""
    gates: dict[str, str] = field(default_factory=dict)
    """For each model of experts, the model that routes to them."""
    plugins: list[list[str]] = field(default_factory=list)
    """What it needs of plug-ins: what each thing is, its name, and the file that had it."""
    scores: dict[str, Any] | None = None
    """Its held-out figures, from `saved_scores`. Models of format 1 have none."""


def write_model(folder: Path, info: ModelInfo, members: dict[str, list[Path]]) -> None:
    """Write the description of a model, and copy each seed's fit of each of its members."""
    for name, seeds in members.items():
        for position, source in enumerate(seeds):
            target = folder / MEMBERS / name / str(position)
            shutil.copytree(source, target, ignore=shutil.ignore_patterns(".*"))
    counts = {name: len(seeds) for name, seeds in members.items()}
    write_json(folder / INFO, {"format": FORMAT, "seeds": counts, **asdict(info)}, indent=None)


def read_model(folder: Path) -> tuple[ModelInfo, dict[str, list[Path]]]:
    """A model of any format so far, and the folders of its members' fits."""
    if not (folder / INFO).is_file():
        examples = f"results/<task>/model or the shipped {', '.join(SHIPPED)}"
        raise InputError(f"{folder}: not a saved model, such as {examples}")
    raw = read_json(folder / INFO)
    if raw["format"] > FORMAT:
        raise InputError(f"{folder}: saved in format {raw['format']}, which needs a later Skyfold")
    raw = migrated(raw)
    del raw["format"]
    for what, name, file in raw["plugins"]:
        if name not in REGISTRIES[what]:
            advice = f"give it with --plugin, or as Model(folder, plugins=['{file}'])"
            raise InputError(f"{folder}: needs the {what} '{name}' of the plug-in {file}; {advice}")
    members = {
        name: [folder / MEMBERS / name / str(position) for position in range(count)]
        for name, count in raw.pop("seeds").items()
    }
    return ModelInfo(**{**raw, "description": Description(**raw["description"])}), members
