"""The settings of one model."""

import math
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import (
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from skyfold.learn.kinds import ALL_KINDS, NETWORKS, particular_settings
from skyfold.settings import Settings, unknown

MOST_CANDIDATES = 200
SAVED = {"saved": True}
"""The context in which a fitted model's settings are read, whatever is refused for a new fit."""

# The libraries hold settings in 32 bits, and LightGBM grows at most 2**17 leaves.
_RANGES = {
    **dict.fromkeys(("trees", "min_leaf", "landmarks", "pool"), (1, 10**9)),
    **dict.fromkeys(("penalty", "trend"), (1e-12, 1e12)),
    **dict.fromkeys(("rate", "row_share", "column_share"), (1e-6, 1)),
    "leaves": (2, 2**17),
    "gamma": (1e-12, 1e6),
    "rarity": (0, 1e6),
    "value": (-1e38, 1e38),
}
_CATBOOST_DEPTH = 16

Share = Annotated[float, Field(gt=0, le=1)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]


class Augmentation(Settings):
    """Perturbed copies of raw tracks, added to the training side of each fold."""

    copies: PositiveInt = 2
    classes: list[str] | None = None
    jitter: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 1.0
    rotate: bool = True
    time_warp: Annotated[float, Field(ge=0, lt=1)] = 0.05


class ModelSpec(Settings):
    """A kind of model, with the settings of all kinds; `kinds` says which are its own."""

    model_config = ConfigDict(extra="allow")

    kind: str
    features: Annotated[list[str], Field(min_length=1)] | None = None
    columns: Annotated[list[str], Field(min_length=1)] | None = None
    seeds: Annotated[list[Seed], Field(min_length=1)] = Field(default=[0])
    blend: bool = True
    most_rows: PositiveInt | None = None
    search: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(default_factory=dict)
    oof: str | None = None
    test: str | None = None

    trees: PositiveInt = 200
    rate: Share = 0.05
    leaves: Annotated[int, Field(ge=2)] = 15
    depth: Annotated[int, Field(ge=1, le=64)] | None = None
    min_leaf: PositiveInt | None = None
    bins: Annotated[int, Field(ge=2, le=254)] = 63
    row_share: Share = 0.8
    column_share: Share = 0.5
    penalty: PositiveFloat | None = None
    positive: bool = False
    gamma: PositiveFloat = 1.0
    landmarks: PositiveInt = 1000
    pool: PositiveInt = 1
    scale: Literal["standard", "quantile"] = "standard"
    value: float | None = None

    steps: PositiveInt = 500
    batch: Annotated[int, Field(ge=2)] = 32
    learning_rate: Share = 0.002
    rotations: Annotated[int, Field(ge=1, le=64)] = 4
    stop_share: Annotated[float, Field(ge=0, le=0.5)] = 0.1
    gate: str | None = None
    overlap: Annotated[float, Field(ge=0, le=1)] = 1 / 3
    least_storms: PositiveInt = 4
    embedding_steps: PositiveInt = 400

    transform: Literal["none", "sqrt", "log"] = "none"
    trend: PositiveFloat | None = None
    trend_columns: Annotated[list[str], Field(min_length=1)] | None = None
    balance: Annotated[float, Field(ge=0, le=1)] = 0.0
    class_weights: dict[str, PositiveFloat] = Field(default_factory=dict)
    rarity: NonNegativeFloat = 0.0
    resample: Literal["none", "smotenc", "borderline", "adasyn"] = "none"
    augment: Augmentation | None = None
    pseudo_label: Share | None = None
    lone_share: Annotated[float, Field(ge=0, le=1)] = 0.0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.kind not in ALL_KINDS:
            raise ValueError(unknown("kind of model", self.kind, ALL_KINDS))
        if len(set(self.seeds)) < len(self.seeds):
            raise ValueError("a seed is listed twice")
        if self.kind == "given" and not self.oof:
            raise ValueError("a given model needs 'oof', a file of its out-of-fold predictions")
        if fixed := self.search.keys() & {"kind", "search", "blend", "gate", "oof", "test"}:
            raise ValueError(f"'{min(fixed)}' cannot be searched; compare it under 'variants'")
        if (count := math.prod(map(len, self.search.values()))) > MOST_CANDIDATES:
            raise ValueError(f"the search has {count:,} candidates; the limit is {MOST_CANDIDATES}")
        return self

    @field_validator(*_RANGES, "depth", "most_rows", "balance", "pseudo_label", mode="before")
    @classmethod
    def _refuse_switch(cls, value: Any) -> Any:
        if isinstance(value, bool):
            raise ValueError(f"needs a number, not {str(value).lower()}")
        return value

    @model_validator(mode="after")
    def _check_ranges(self, info: ValidationInfo) -> Self:
        if info.context == SAVED:
            return self
        for name, (low, high) in _RANGES.items():
            if (value := getattr(self, name)) is not None and not low <= value <= high:
                raise ValueError(f"'{name}' must be from {low:g} to {high:g}, not {value}")
        if not all(1e-12 <= weight <= 1e12 for weight in self.class_weights.values()):
            raise ValueError("'class_weights' must be from 1e-12 to 1e+12")
        if self.kind == "catboost" and (self.depth or 0) > _CATBOOST_DEPTH:
            raise ValueError(f"catboost's 'depth' is at most {_CATBOOST_DEPTH}, not {self.depth}")
        if self.kind in NETWORKS and self.trend:
            raise ValueError("'trend' needs columns of numbers, and a network reads frames")
        return self

    @classmethod
    def keys_for(cls, values: dict[str, Any]) -> list[str]:
        """The kind's own settings, and those of any model."""
        if not (kind := ALL_KINDS.get(str(values.get("kind")))):
            return [*values, *cls.model_fields]
        particular = particular_settings()
        return [*kind.settings.split(), *(key for key in cls.model_fields if key not in particular)]

    def candidates(self) -> list[Self]:
        """The model with each combination of the values that it searches; or else itself."""
        if not self.search:
            return [self]
        own = self.model_dump(exclude_unset=True, exclude={"search"})
        tried = (
            dict(zip(self.search, each, strict=True)) for each in product(*self.search.values())
        )
        return [self.model_validate(own | each) for each in tried]

    def setting(self, name: str, default: Any) -> Any:
        """One that the kind names in `KINDS`, but that has no field here."""
        return (self.model_extra or {}).get(name, default)


FOR_CLASSES = ("balance", "class_weights", "rarity", "resample", "augment", "pseudo_label")
FOR_NUMBERS = ("transform", "trend", "positive", "value")

Role = Literal["whole", "gate", "rest"]
"""A model of all classes, or one of the two stages: the dominant class or not, and which other."""

FIRST_STAGE = "_gate"
"""The name of a two-stage recipe's gate among its models."""
