"""Which reader takes a file. Each has `covers` and `read_map`, and a way to list its images."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType

from skyfold.cyclone.frames import UnjudgeableError
from skyfold.cyclone.planes import Plane
from skyfold.cyclone.satellite.image import Image, Places
from skyfold.errors import InputError
from skyfold.extras import missing_satellite

_NAMES = re.compile(
    r"""
    \.(nc4?|cdf|h5|hdf5?|he5|nat)$
    | ^HS_H\d\d_.*\.DAT(\.bz2)?$            # Himawari Standard Data
    | ^[HL]-000-.*-\d{12}-[C_]_(\.bz2)?$    # HRIT of Meteosat, GOES and Elektro-L
    | ^(IMG_DK\d\d|HRIT_MTSAT)              # HRIT of the JMA
    """,
    re.IGNORECASE | re.VERBOSE,
)
_BY_CONTENT = ("hursat", "digital_typhoon")
_BROKEN = (OSError, EOFError, LookupError, RuntimeError, TypeError, ValueError, AttributeError)


def is_satellite_file(path: Path) -> bool:
    """Whether a file's name is that of satellite data."""
    return not path.name.startswith(".") and bool(_NAMES.search(path.name))


def list_images(paths: Sequence[Path]) -> list[Image]:
    """The images in these files, from their metadata alone."""
    images = []
    for path in paths:
        with _reading(path):
            found = next(filter(None, (_reader(name).images_in(path) for name in _BY_CONTENT)), [])
        if not found:
            raise InputError(f"{path}: is no satellite file of a known kind")
        images += found
    return images


def covers(image: Image, places: Places) -> list[bool]:
    """Which places lie within the image. One with a problem may hold any, so that it is told."""
    if image.problem or not places:
        return [True] * len(places)
    with _reading(image.files[0]):
        return list(_reader(image.reader).covers(image, places))


def read_map(image: Image, lat: float | None, lon: float | None, side: int) -> Plane:
    """Counts on the grid about a position, with damage mended or masked."""
    if image.problem:
        raise UnjudgeableError(image.files[0], image.problem)
    with _reading(image.files[0]):
        kelvin_map: Plane = _reader(image.reader).read_map(image, lat, lon, side)
    return kelvin_map


def _reader(name: str) -> ModuleType:
    return import_module(f"{__package__}.{name}")


@contextmanager
def _reading(path: Path | str) -> Iterator[None]:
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
