"""The layout of a saved model. It holds JSON, plain arrays and each library's own format."""

import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from skyfold.errors import InputError
from skyfold.workflow.description import Description
from skyfold.workflow.files import read_json, write_json

FORMAT = 1
ABOUT = "model.json"
WEATHER = "weather.parquet"
EARLIER = "earlier.parquet"


@dataclass
class About:
    description: Description
    sets: list[str]
    context: dict[str, list[str]]
    roles: dict[str, str]
    """The blended models, in the order that the head takes them."""
    threshold: float | None
    consensus: bool
    head: dict[str, Any]
    novelty: dict[str, Any]
    options: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The `feature_options` of the sets in use."""
    gates: dict[str, str] = field(default_factory=dict)
    """For each model of experts, the model that routes to them."""


def write_model(folder: Path, about: About, members: dict[str, list[Path]]) -> None:
    for name, seeds in members.items():
        for position, source in enumerate(seeds):
            shutil.copytree(source, folder / "members" / name / str(position))
    counts = {name: len(seeds) for name, seeds in members.items()}
    write_json(folder / ABOUT, {"format": FORMAT, "seeds": counts, **asdict(about)}, indent=None)


def read_model(folder: Path) -> tuple[About, dict[str, list[Path]]]:
    if not (folder / ABOUT).is_file():
        raise InputError(f"{folder}: not a saved model, such as results/<task>/model")
    raw = read_json(folder / ABOUT)
    if (found := raw.pop("format")) > FORMAT:
        raise InputError(f"{folder}: saved in format {found}, which needs a later Skyfold")
    members = {
        name: [folder / "members" / name / str(position) for position in range(count)]
        for name, count in raw.pop("seeds").items()
    }
    return About(**{**raw, "description": Description(**raw["description"])}), members
