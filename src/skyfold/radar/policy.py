"""An operator's settings for shutdown on demand. They are config, so nothing here computes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from skyfold.errors import InputError
from skyfold.settings import Settings, unknown
from skyfold.tables import normalise

Threshold = Annotated[float, Field(gt=0, le=1)]

PROTECTION = {
    "Birds of Prey": 1.0,
    "Geese": 0.5,
    "Waders": 0.5,
    "Cormorants": 0.3,
    "Ducks": 0.3,
    "Songbirds": 0.1,
    "Gulls": 0.1,
    "Pigeons": 0.1,
    "Clutter": 0.0,
}
"""Placeholders until a site's permit says otherwise. Any other class is fully protected."""


class Policy(Settings):
    protection: dict[str, Annotated[float, Field(ge=0, le=1)]] = Field(default_factory=dict)
    protected_from: Threshold = 0.5
    rotor_low_m: float = 20
    rotor_high_m: float = 250
    full_exposure_s: PositiveFloat = 3
    turbines: str | None = None
    near_m: NonNegativeFloat = 500
    far_m: PositiveFloat = 1000
    alert_from: Threshold = 0.15
    curtail_from: Threshold = 0.3
    hold_s: NonNegativeFloat = 180

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        pairs = ("rotor_low_m", "rotor_high_m"), ("near_m", "far_m"), ("alert_from", "curtail_from")
        for lower, upper in pairs:
            low, high = getattr(self, lower), getattr(self, upper)
            if not low < high:
                raise ValueError(f"'{lower}' ({low:g}) must be below '{upper}' ({high:g})")
        return self

    def with_turbines(self, table: Path | None) -> Self:
        """The same policy, with its turbines read from this file."""
        return self.model_copy(update={"turbines": table and str(table)})

    def weights(self, classes: Sequence[str]) -> list[float]:
        for name in self.protection:
            if normalise(name) not in map(normalise, classes):
                raise InputError(f"protection: {unknown('class', name, classes)}")
        weights = {normalise(name): value for name, value in (PROTECTION | self.protection).items()}
        return [weights.get(normalise(name), 1.0) for name in classes]
