"""Which reader takes a file. Each has `covers` and `read_map`, and a way to list its images."""

import math
import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType

from skyfold.cyclone.frames import UnjudgeableError
from skyfold.cyclone.planes import Plane
from skyfold.cyclone.satellite.image import Image, Places, name_of, reading
from skyfold.errors import InputError

_ENDINGS = (".nc", ".nc4", ".cdf", ".h5", ".hdf5", ".hdf")
_RAW_NAMES = re.compile(
    r"""
    \w\w_ABI-L[12].*_c\d{14}\.nc
    | HS_H\d\d_.*\.DAT(\.bz2)?                      # Himawari Standard Data
    | \d{12}\.(ext|vis|sir|tir)\.\d\d\..*geoss(\.bz2)?  # the same, gridded
    | [HL]-000-.*-\d{12}-[C_]_(\.bz2)?              # HRIT of Meteosat, GOES and Elektro-L
    | (IMG_DK\d\d|HRIT_MTSAT).*                     # HRIT of the JMA
    | VISSR_.*\.IMG(\.gz)?                          # GMS-5
    | MSG\d-SEVI-.*\.nat
    """,
    re.VERBOSE,
)
_BY_CONTENT = ("hursat", "digital_typhoon", "cf")
_BY_NAME = "geostationary"


def is_satellite_file(name: str) -> bool:
    """Whether a file's name is that of satellite data."""
    is_known = name.lower().removesuffix(".gz").endswith(_ENDINGS)
    return bool(is_known or _RAW_NAMES.fullmatch(name)) and not name.startswith(".")


def list_images(paths: Sequence[Path]) -> list[Image]:
    """The images in these files, from their metadata alone.

    A file that cannot be read is an image with a problem, unless no file can be read.
    """
    images: list[Image] = []
    raw, errors = [], {}
    for path in paths:
        try:
            images += (found := _by_content(path))
            raw += [path] * (not found)
        except InputError as error:
            errors[path] = error
    while raw:
        try:
            with reading(raw[0]):
                images += _reader(_BY_NAME).images_in(raw)
            break
        except InputError as error:
            named = next((path for path in raw if str(error).startswith(f"{path}:")), raw[0])
            errors[named] = error
            raw.remove(named)
    if errors and not images:
        raise next(iter(errors.values()))
    return images + [
        Image(name_of(path), "", [str(path)], 0, math.nan, problem=cause_of(error, path))
        for path, error in errors.items()
    ]


def cause_of(error: InputError, path: Path | str) -> str:
    """What is wrong with a file, without its name."""
    return str(error).removeprefix(f"{path}: ")


def _by_content(path: Path) -> list[Image]:
    with reading(path):
        if not path.stat().st_size:
            raise InputError(f"{path}: is empty")
        if _RAW_NAMES.fullmatch(path.name):
            return []
        if path.suffix.lower() == ".gz":
            raise InputError(f"{path}: is compressed; unpack it")
        return next(filter(None, (_reader(name).images_in(path) for name in _BY_CONTENT)), [])


def covers(image: Image, places: Places) -> list[bool]:
    """Which places lie within the image. One with a problem may hold any, so that it is told."""
    if image.problem or not places:
        return [True] * len(places)
    with reading(image.files[0]):
        return list(_reader(image.reader).covers(image, places))


def read_map(image: Image, lat: float | None, lon: float | None, side: int) -> Plane:
    """Counts on the grid about a position, with damage mended or masked."""
    if image.problem:
        raise UnjudgeableError(image.files[0], image.problem)
    with reading(image.files[0]):
        kelvin_map: Plane = _reader(image.reader).read_map(image, lat, lon, side)
    return kelvin_map


def _reader(name: str) -> ModuleType:
    return import_module(f"{__package__}.{name if name in _BY_CONTENT else _BY_NAME}")
