"""What all readers tell about an image, and the causes that they share for refusing one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from skyfold.cyclone.frames import UnjudgeableError

Places = Sequence[tuple[float, float]]
"""Latitudes and longitudes."""

NEAR_LIMB = "too near the limb"
NO_POSITION = "no position"
NO_TIME = "no time"
NO_WINDOW_BAND = "no infrared window band"

STEEPEST_VIEW = 70.0
"""Degrees from the zenith. There a pixel is three times as long, and tops lie 40 km aside."""
WINDOW_MICRONS = (10.0, 11.6)
"""The infrared window, without the ozone band below it and the moister band above."""
BEST_MICRONS = 10.7
"""The band of the older GOES imagers, from which the training frames come."""


@dataclass(frozen=True)
class Image:
    """One scan in satellite files, without its pixels."""

    name: str
    """The file's name without its ending, and the time if the file has many."""

    reader: str
    files: list[str]
    index: int
    """Which time within the file."""

    time: float
    """Seconds since 1970 UTC. It is NaN only with a problem."""

    storm: str | None = None
    """The storm on which the file itself is centred."""

    lat: float | None = None
    lon: float | None = None
    """That centre, where the file gives it."""

    problem: str = ""


def name_of(path: Path) -> str:
    """A file's name without its ending, or that of its compression."""
    return Path(path.name.removesuffix(".bz2").removesuffix(".gz")).stem


def degrees_east(lon: float, of: float = 0.0) -> float:
    """The shorter way from one longitude to another, from -180 to 180."""
    return (lon - of + 180) % 360 - 180


def position(image: Image, lat: float | None, lon: float | None) -> tuple[float, float]:
    """The centre that was asked for, or else the file's own."""
    if lat is None or lon is None:
        lat, lon = image.lat, image.lon
    if lat is None or lon is None:
        raise UnjudgeableError(image.files[0], NO_POSITION)
    return lat, lon


def check_view(image: Image, zenith_angle: float) -> None:
    """Refuse a storm that the satellite sees too much from the side."""
    if zenith_angle > STEEPEST_VIEW:
        raise UnjudgeableError(image.files[0], NEAR_LIMB)
