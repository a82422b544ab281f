"""The config that users write."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from skyfold.config.deployment import Deployment
from skyfold.config.layouts import LAYOUTS
from skyfold.settings import Settings, unknown
from skyfold.wording import Metric

NAME = r"\w(?:[\w .-]*\w)?"
"""What a task, a model or a variant may be called: each becomes the name of a folder."""

ASKED_OF_THE_CHECK = ("metric", "extrapolate")
"""Keys of any task that bear on the check of its data."""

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
    youth: Raw | None = None


class Position(Settings):
    """The columns that hold longitude and latitude."""

    lon: str
    lat: str


class Site(Settings):
    """Where the radar is, in degrees."""

    lon: Annotated[float, Field(ge=-180, le=180)]
    lat: Annotated[float, Field(ge=-90, le=90)]


class Weather(Settings):
    """Where hourly weather comes from."""

    knmi: list[str] | str = Field(default_factory=list)
    open_meteo: list[str] | str = Field(default_factory=list)
    archive: bool = False
    archive_url: str | None = None

    def files(self) -> dict[str, list[str]]:
        """The files of each source."""
        sources = {"knmi": self.knmi, "open_meteo": self.open_meteo}
        return {key: [v] if isinstance(v, str) else v for key, v in sources.items()}


class Source(Settings):
    """Where a task's data is and how to read it."""

    layout: str
    data: str | None = None
    simulate: bool = False
    track: str | None = None
    train: str | None = None
    test: str | None = None
    id: str | None = None
    target: str | None = None
    target_type: Literal["class", "number"] | None = None
    time: str | None = None
    group: str | None = None
    fold: str | None = None
    missing: list[str] | None = None
    weight: str | None = None
    position: Position | None = None
    names: dict[str, str] | None = None
    ignore: list[str] = Field(default_factory=list)
    site: Site | None = None
    weather: Weather | None = None


class Task(Source, Variant, Deployment):
    """One data set, with its recipe. A plug-in's layout may have keys of its own."""

    model_config = ConfigDict(extra="allow")

    recipe: str = "default"
    feature_options: Raw | None = None
    hindsight: bool = False
    metric: Metric | None = None
    search: Raw | None = None
    extrapolate: bool = False
    schemes: Annotated[list[str], Field(min_length=1)] | None = None
    folds: Folds | None = None
    finer_folds: Folds | None = None
    variants: dict[str, Variant | None] | None = None

    @classmethod
    def keys_for(cls, values: dict[str, Any]) -> list[str]:
        """The keys of any task, and those of its layout."""
        entry = LAYOUTS.get(str(values.get("layout")))
        return [*cls.model_fields, *(entry.keys if entry else values)]

    @field_validator("layout")
    @classmethod
    def _know_layout(cls, layout: str) -> str:
        if layout not in LAYOUTS:
            raise ValueError(unknown("layout", layout, LAYOUTS))
        return layout

    @model_validator(mode="after")
    def _check_layout(self) -> Self:
        entry = LAYOUTS[self.layout]
        for key in Source.model_fields:
            if getattr(self, key) and key not in ("layout", *entry.keys):
                raise ValueError(f"'{key}' is not a key of layout {self.layout}")
        for key in () if self.simulate else entry.needs.split():
            if not getattr(self, key, None):
                raise ValueError(f"layout {self.layout} needs '{key}'")
        if self.simulate and self.data:
            raise ValueError("give 'data' or 'simulate', not both")
        if self.weather and "time" in entry.keys and not self.time:
            raise ValueError("'weather' needs a 'time' column to join on")
        if self.weather and self.weather.archive and not self.site:
            raise ValueError("'weather.archive' needs 'site: {lon: ..., lat: ...}'")
        return self

    def source(self) -> Raw:
        """The keys that say where the data is and how to read it."""
        return self.model_dump(include={*Source.model_fields, *(self.model_extra or ())})

    def overrides(self) -> Raw:
        """The keys that change the recipe."""
        others = {*self.source(), *Deployment.model_fields, "recipe", *ASKED_OF_THE_CHECK}
        return self.model_dump(exclude=others, exclude_unset=True)

    def raw_paths(self) -> dict[str, str]:
        """The files and folders that the layout reads, by their keys."""
        given = {key: getattr(self, key, None) for key in LAYOUTS[self.layout].paths.split()}
        return {key: str(Path(path)) for key, path in given.items() if path}

    def other_files(self) -> list[str]:
        """The files of weather, turbines, cameras and given models."""
        weather = self.weather.files().values() if self.weather else ()
        files = [*(path for paths in weather for path in paths), *self.deployment_files()]
        for part in (self, *filter(None, (self.variants or {}).values())):
            specs = filter(None, (part.models or {}).values())
            files += [spec[key] for spec in specs for key in ("oof", "test") if spec.get(key)]
        return list(dict.fromkeys(str(Path(str(path))) for path in files))


class Config(Settings):
    """A whole config."""

    results: str = "results"
    keep_maps: bool = True
    shard_rows: PositiveInt | None = None
    job_seconds: NonNegativeFloat = 15
    plugins: list[str] = Field(default_factory=list)
    conda: str | None = None
    tasks: Annotated[dict[str, Task], Field(min_length=1)]

    @field_validator("results")
    @classmethod
    def _name_the_working_folder(cls, results: str) -> str:
        # Snakemake would not match ./task to task.
        return str(Path(results) if Path(results).parts else Path.cwd())

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for name in self.tasks:
            check_name(name)
        return self


def check_name(name: str) -> None:
    """Refuse a name that cannot be a folder's."""
    if not re.fullmatch(NAME, name):
        raise ValueError(f"the name '{name}' may hold only letters, digits, spaces and . _ -")
