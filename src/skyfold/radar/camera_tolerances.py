"""How far cameras are trusted. Planning reads this, so nothing here computes."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveFloat

from skyfold.settings import Settings


class Tolerances(Settings):
    """How closely a track must fit a camera's detection."""

    clock_s: Annotated[float, Field(ge=0, le=60)] = 2
    pointing_deg: Annotated[float, Field(gt=0, le=45)] = 1.5
    position_m: NonNegativeFloat = 10
    range_m: PositiveFloat = 1500
    min_confidence: Annotated[float, Field(gt=0, le=1)] = 0.5
    agreement: Annotated[float, Field(gt=0.5, le=1)] = 0.75
