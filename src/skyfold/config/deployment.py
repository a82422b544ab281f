"""The keys of a task that switch on its optional stages."""

from typing import Annotated, Any

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, field_validator

from skyfold.radar.camera_tolerances import Tolerances
from skyfold.radar.policy import Policy
from skyfold.settings import Settings


class Explain(Settings):
    """Which rows to explain, and in how much detail."""

    ids: list[str] = Field(default_factory=list)
    top: PositiveInt = 15
    borderline: NonNegativeInt = 10
    margin: Annotated[float, Field(ge=0, le=1)] = 0.1
    most_changes: PositiveInt = 3


class Cameras(Tolerances):
    """The detections, and the tracks to label with them."""

    detections: str
    tracks: str
    rename: dict[str, str] = Field(default_factory=dict)


class Traffic(Settings):
    """How to count the traffic."""

    bands_m: Annotated[list[float], Field(min_length=1)] = Field(default=[0, 25, 50, 100, 200, 400])
    """Where each height band starts."""
    area_km2: PositiveFloat | None = None
    """What the radar watches; by default what its tracks span."""

    @field_validator("bands_m")
    @classmethod
    def _order(cls, bands: list[float]) -> list[float]:
        return sorted(set(bands))


class Deployment(Settings):
    """The optional stages of a task."""

    explain: Explain | None = None
    curtail: Policy | None = None
    traffic: Traffic | None = None
    cameras: Cameras | None = None

    @field_validator("explain", "curtail", "traffic", "cameras", mode="before")
    @classmethod
    def _switch(cls, value: Any) -> Any:
        """`true` stands for the defaults."""
        return ({} if value else None) if isinstance(value, bool) else value

    def deployment_files(self) -> list[str]:
        """The users' files that these stages read, for the check of the data to copy."""
        files = [self.cameras.detections, self.cameras.tracks] if self.cameras else []
        return [*files, self.curtail.turbines] if self.curtail and self.curtail.turbines else files
