"""What all readers tell about an image, and the causes that they share for refusing one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from skyfold.cyclone.frames import UnjudgeableError
from skyfold.errors import InputError
from skyfold.extras import missing_satellite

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

_BROKEN = (OSError, EOFError, LookupError, RuntimeError, TypeError, ValueError, AttributeError)


@dataclass(frozen=True)
class Image:
    """One scan in satellite files, without its pixels."""

    name: str
    """The file's name without its ending, and the time if the file has many."""

    reader: str
    """A module of this package, or one of Satpy's readers."""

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


def version_of(path: Path | str) -> tuple[int, int, int]:
    """What changes when a file does, for the key of a cache."""
    status = Path(path).stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


def is_window(microns: float) -> bool:
    """Whether a band of this central wavelength lies in the infrared window."""
    return WINDOW_MICRONS[0] <= microns <= WINDOW_MICRONS[1]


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


@contextmanager
def reading(path: Path | str) -> Iterator[None]:
    """Turn what the libraries raise about a file into a message that names it."""
    try:
        yield
    except InputError:
        raise
    except ImportError as error:
        advice = missing_satellite() or f"needs another library ({error})"
        raise InputError(f"{path}: {advice}") from None
    except _BROKEN as error:
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise InputError(f"{path}: is damaged or cannot be read ({cause})") from error
