"""An operator's settings for shutdown on demand. They are config, so nothing here computes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from skyfold.errors import InputError
from skyfold.settings import Settings, some, unknown
from skyfold.tables import normalise

Threshold = Annotated[float, Field(gt=0, le=1)]

_UNFITTED = 0.3
"""Stands in for `curtail_from` where no model has fitted one."""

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
"""Placeholders until a site's permit says otherwise."""


class Policy(Settings):
    """Which birds count, where they are in danger, and from what risk to act."""

    protection: dict[str, Annotated[float, Field(ge=0, le=1)]] = Field(default_factory=dict)
    protected_from: Threshold = 0.5
    rotor_low_m: float = 20
    rotor_high_m: float = 250
    full_exposure_s: PositiveFloat = 3
    turbines: str | None = None
    near_m: NonNegativeFloat = 500
    far_m: PositiveFloat = 1000
    catch: Threshold = 0.9
    """The share of protected tracks at risk that a fitted threshold must catch."""
    alert_from: Threshold | None = None
    curtail_from: Threshold | None = None
    hold_s: NonNegativeFloat = 180

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        pairs = ("rotor_low_m", "rotor_high_m"), ("near_m", "far_m"), ("alert_from", "curtail_from")
        for lower, upper in pairs:
            low, high = getattr(self, lower), getattr(self, upper)
            if None not in (low, high) and not low < high:
                raise ValueError(f"'{lower}' ({low:g}) must be below '{upper}' ({high:g})")
        return self

    @property
    def thresholds(self) -> tuple[float, float]:
        """The risks from which to alert and to curtail."""
        curtail = self.curtail_from or _UNFITTED
        return min(self.alert_from or min(_UNFITTED, curtail) / 2, curtail), curtail

    def with_threshold(self, fitted: float | None) -> Self:
        """The same policy, curtailing from this risk unless it names its own."""
        curtail = self.curtail_from or fitted
        too_late = curtail and self.alert_from and self.alert_from >= curtail
        alert = None if too_late else self.alert_from
        return self.model_copy(update={"curtail_from": curtail, "alert_from": alert})

    def with_turbines(self, table: Path | None) -> Self:
        """The same policy, with its turbines read from this file."""
        return self.model_copy(update={"turbines": table and str(table)})

    def weights(self, classes: Sequence[str]) -> list[float]:
        """The protection of each class."""
        for name in self.protection:
            if normalise(name) not in map(normalise, classes):
                raise InputError(f"protection: {unknown('class', name, classes)}")
        weights = {normalise(name): value for name, value in (PROTECTION | self.protection).items()}
        if lacking := [name for name in classes if normalise(name) not in weights]:
            example = f"protection: {{{lacking[0]}: 0.5}}"
            cause = f"the class(es) {some(lacking, 10)} have no weight; give each one from 0 to 1"
            raise InputError(f"protection: {cause}, as in '{example}'")
        return [weights[normalise(name)] for name in classes]

    def protected(self, classes: Sequence[str]) -> list[str]:
        """The classes that must be caught."""
        pairs = zip(classes, self.weights(classes), strict=True)
        return [name for name, weight in pairs if weight >= self.protected_from]
