"""The config that users write."""

import re
from collections.abc import Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import (
    Field,
    NonNegativeFloat,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)

from skyfold.errors import InputError
from skyfold.settings import Settings, explain, unknown
from skyfold.workflow.deployment import Deployment
from skyfold.workflow.project import PROJECT

NAME = r"\w(?:[\w .-]*\w)?"
"""What a task, a model or a variant may be called: each becomes the name of a folder."""

Scheme = Literal["storm", "day", "group", "row"]
Calibration = Literal["none", "per_class", "temperature", "prior"]
Blend = Literal["mean", "geometric", "grid", "rank"]
Folds = Annotated[int, Field(ge=2)]
Raw = dict[str, Any]


class Variant(Settings):
    """Parts of a recipe to override. Mappings are merged key by key, and `null` removes one."""

    features: list[str] | None = None
    models: dict[str, Raw | None] | None = None
    every_model: Raw | None = None
    use: list[str] | None = None
    two_stage: Raw | None = None
    calibration: Calibration | None = None
    blend: Blend | None = None
    final_calibration: Calibration | None = None
    consensus: bool | None = None
    adapt: bool | None = None
    smooth: PositiveInt | None = None


class Position(Settings):
    lon: str
    lat: str


class Site(Settings):
    lon: Annotated[float, Field(ge=-180, le=180)]
    lat: Annotated[float, Field(ge=-90, le=90)]


class Weather(Settings):
    knmi: list[str] | str = Field(default_factory=list)
    open_meteo: list[str] | str = Field(default_factory=list)
    archive: bool = False
    archive_url: str | None = None

    def files(self) -> dict[str, list[str]]:
        sources = {"knmi": self.knmi, "open_meteo": self.open_meteo}
        return {key: [v] if isinstance(v, str) else v for key, v in sources.items()}


class Source(Settings):
    """Where a task's data is and how to read it."""

    layout: Literal["ioai", "nasa", "aicup", "table"]
    data: str | None = None
    simulate: bool = False
    train: str | None = None
    test: str | None = None
    id: str | None = None
    target: str | None = None
    target_type: Literal["class", "number"] | None = None
    time: str | None = None
    group: str | None = None
    position: Position | None = None
    ignore: list[str] = Field(default_factory=list)
    site: Site | None = None
    weather: Weather | None = None


_TABLE_KEYS = (
    "train",
    "test",
    "id",
    "target",
    "target_type",
    "time",
    "group",
    "position",
    "ignore",
)


class Task(Source, Variant, Deployment):
    recipe: str = "default"
    feature_options: Raw | None = None
    schemes: Annotated[list[Scheme], Field(min_length=1)] | None = None
    folds: Folds | None = None
    finer_folds: Folds | None = None
    variants: dict[str, Variant | None] | None = None

    @model_validator(mode="after")
    def _check_layout(self) -> Self:
        table = self.layout == "table"
        needed = ("train", "id", "target") if table else () if self.simulate else ("data",)
        foreign: tuple[str, ...] = ("data", "simulate") if table else _TABLE_KEYS
        if self.layout in ("ioai", "nasa"):
            foreign += ("site", "weather")
        for key in foreign:
            if getattr(self, key):
                raise ValueError(f"'{key}' is not a key of layout {self.layout}")
        for key in needed:
            if not getattr(self, key):
                raise ValueError(f"layout {self.layout} needs '{key}'")
        if self.simulate and self.data:
            raise ValueError("give 'data' or 'simulate', not both")
        if self.weather and table and not self.time:
            raise ValueError("'weather' needs a 'time' column to join on")
        if self.weather and self.weather.archive and not self.site:
            raise ValueError("'weather.archive' needs 'site: {lon: ..., lat: ...}'")
        return self

    def source(self) -> Raw:
        return self.model_dump(include=set(Source.model_fields))

    def overrides(self) -> Raw:
        others = {*Source.model_fields, *Deployment.model_fields, "recipe"}
        return self.model_dump(exclude=others, exclude_unset=True)

    def other_files(self) -> list[str]:
        weather = self.weather.files().values() if self.weather else ()
        return [*(path for paths in weather for path in paths), *self.deployment_files()]


class Config(Settings):
    results: str = "results"
    keep_maps: bool = True
    shard_rows: PositiveInt | None = None
    job_seconds: NonNegativeFloat = 15
    tasks: Annotated[dict[str, Task], Field(min_length=1)]

    @field_validator("results")
    @classmethod
    def _name_the_working_folder(cls, results: str) -> str:
        # Snakemake would not match ./task to task.
        return results if Path(results).parts else str(Path.cwd())

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for name in self.tasks:
            check_name(name)
        return self


def check_name(name: str) -> None:
    if not re.fullmatch(NAME, name):
        raise ValueError(f"the name '{name}' may hold only letters, digits, spaces and . _ -")


def merged(base: Mapping[str, Any], override: Mapping[str, Any]) -> Raw:
    result = dict(base)
    for key, value in override.items():
        both = isinstance(value, Mapping) and isinstance(result.get(key), Mapping)
        result[key] = merged(result[key], value) if both else value
    return result


def read_yaml(path: Path) -> Raw:
    try:
        with path.open(encoding="utf-8-sig") as stream:
            values = yaml.safe_load(stream) or {}
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (yaml.YAMLError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(values, dict):
        raise InputError(f"{path}: expected keys and values, such as 'tasks:'")
    return values


def load_config(raw: Mapping[str, Any], assignments: Sequence[str] = ()) -> Config:
    """Check a config, after `a.b=3` assignments. With no tasks of its own it gets the demo's."""
    if "tasks" not in raw:
        raw = merged(read_yaml(PROJECT / "config" / "config.yaml"), raw)
    changed = reduce(merged, map(_parse_assignment, assignments), dict(raw))
    if isinstance(known := raw["tasks"], dict) and isinstance(changed["tasks"], dict):
        for name, task in changed["tasks"].items():
            if name not in known and isinstance(task, dict) and "layout" not in task:
                raise InputError(f"--set: {unknown('task', name, known)}")
    try:
        return Config.model_validate(changed)
    except ValidationError as error:
        raise explain(error) from None


def _parse_assignment(assignment: str) -> Raw:
    key, equals, text = assignment.partition("=")
    try:
        value = yaml.safe_load(text)
    except yaml.YAMLError:
        equals = ""
    if not equals:
        raise InputError(f"--set {assignment}: expected key=value, as in tasks.birds.folds=5")
    for part in reversed(key.split(".")):
        value = {part: value}
    return dict(value)
