"""Raw files of geostationary imagers: https://satpy.readthedocs.io/en/stable/reading.html

Satpy knows them by their names, and does all calibration and projection.
"""

import logging
import math
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import dask
import h5py
import numpy as np
import satpy
import yaml
from pyorbital.orbital import get_observer_look
from pyresample.geometry import AreaDefinition
from satpy.readers.core.config import configs_for_reader
from satpy.readers.core.grouping import group_files
from satpy.readers.core.loading import load_reader
from satpy.utils import get_satpos
from scipy.interpolate import griddata
from trollsift import globify

from skyfold.cyclone.planes import Plane
from skyfold.cyclone.satellite.image import (
    BEST_MICRONS,
    NO_WINDOW_BAND,
    Image,
    Places,
    check_view,
    is_window,
    name_of,
    position,
    reading,
)
from skyfold.cyclone.satellite.sampling import Floats, grid_degrees, sampled
from skyfold.errors import InputError

READERS = (
    *("abi_l1b", "abi_l2_nc", "ahi_hsd", "ahi_hrit", "ami_l1b", "abi_l1b_scmi"),
    *("seviri_l1b_native", "seviri_l1b_hrit", "seviri_l1b_nc", "seviri_l1b_icare", "fci_l1c_nc"),
    *("agri_fy4a_l1", "agri_fy4b_l1", "ghi_l1", "insat3d_img_l1b_h5", "ahi_l1b_gridded_bin"),
    *("goes-imager_nc", "goes-imager_hrit", "jami_hrit", "mtsat2-imager_hrit", "gms5-vissr_l1b"),
    *("electrol_hrit", "mviri_l1b_fiduceo_nc", "satpy_cf_nc"),
)
"""Satpy's readers of geostationary imagers, the usual ones first, and of the files it writes."""

_CALIBRATION = "brightness_temperature"
_PLATFORM_FIELDS = ("platform_shortname", "platform_name", "platform_id", "platform", "service")
_ABI_NAME = re.compile(r"\w\w_ABI-.*_c\d{14}\.nc")
_CREATED = re.compile(r"_c\d{14}")  # all that differs in the name of an ABI file that is sent twice
_CHUNK = "16MiB"  # a whole chunk is calibrated for any pixel of it
_TIE_POINTS = 8  # pixels between those that place an image without a projection
_TIE_DEGREES = 2.0  # to which they are taken beyond the places that are sought


def images_in(paths: Sequence[Path]) -> list[Image]:
    """An image for each scan, however many files its bands and segments take."""
    left = {str(path.with_name(_original_name(path))): path for path in paths}
    images = []
    with _settings():
        for reader_name in READERS:
            if (reader := _usable_reader(reader_name, left)) is None:
                continue
            fields: dict[str, Any] = {}
            for kind in reader.config["file_types"]:
                fields |= _named(reader, kind, left)
            for scan in _scans(reader, fields):
                images.append(_image(reader, {name: left[name] for name in scan}, fields))
            if not (left := {name: path for name, path in left.items() if name not in fields}):
                return images
    raise InputError(
        f"{next(iter(left.values()))}: is no satellite file of a known kind; a raw file needs its "
        "original name, and other netCDF needs axes of latitude and longitude"
    )


def covers(image: Image, places: Places) -> list[bool]:
    """Which places lie within the scanned sector, on the satellite's side of the Earth."""
    with _window_band(image) as band:
        return [bool(np.isfinite(_pixels(band, *np.array(at)[:, None])).all()) for at in places]


def read_map(image: Image, lat: float | None, lon: float | None, side: int) -> Plane:
    """The window band about a position."""
    lat, lon = position(image, lat, lon)
    lats, lons = grid_degrees(lat, lon, side)
    with _window_band(image) as band:
        check_view(image, _zenith_angle(band, lat, lon))
        rows, columns = _pixels(band, *np.meshgrid(lats, lons, indexing="ij"))
        return sampled(lambda *window: band[window].values, rows, columns, lat)


@contextmanager
def _settings() -> Iterator[None]:
    """One core, small chunks, no downloads, and neither warnings nor logged tracebacks."""
    log = logging.getLogger("satpy")
    with (
        dask.config.set({"scheduler": "synchronous", "array.chunk-size": _CHUNK}),
        satpy.config.set(download_aux=False),
        warnings.catch_warnings(action="ignore"),
        ExitStack() as afterwards,
    ):
        afterwards.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL)
        yield


@cache
def _reader(name: str) -> Any:
    """One of Satpy's readers, or None if this Satpy has none of that name."""
    with suppress(ValueError):
        return load_reader(next(configs_for_reader(name)))
    return None


def _usable_reader(name: str, paths: dict[str, Path]) -> Any:
    """A reader that lacks a library is passed over, unless one of the files is its own."""
    try:
        return _reader(name)
    except yaml.MarkedYAMLError as error:
        config = yaml.load(Path(next(configs_for_reader(name))[0]).read_bytes(), yaml.BaseLoader)
        patterns = [
            each for kind in config["file_types"].values() for each in kind["file_patterns"]
        ]
        for path in paths.values():
            if any(path.match(globify(pattern)) for pattern in patterns):
                cause = f"Satpy's reader {name} needs another library: {error.problem}"
                raise InputError(f"{path}: {cause}") from None
    return None


def _named(reader: Any, kind: str, names: Any) -> dict[str, Any]:
    """The names that are of one of a reader's kinds of file, with the fields in each."""
    return dict(reader.filename_items_for_filetype(set(names), reader.config["file_types"][kind]))


def _original_name(path: Path) -> str:
    """An ABI file holds the name that it was published under."""
    if _ABI_NAME.fullmatch(path.name):
        return path.name
    with reading(path):
        if not h5py.is_hdf5(path):
            return path.name
        with h5py.File(path) as file:
            name = file.attrs.get("dataset_name", "")
    name = name.decode(errors="replace") if isinstance(name, bytes) else str(name)
    return Path(name).name if _ABI_NAME.fullmatch(name) else path.name


def _scans(reader: Any, fields: dict[str, Any]) -> Iterator[list[str]]:
    """The files of each scan. Satpy alone would mix satellites, and stack copies as segments."""
    keys = [key for key in reader.info.get("group_keys", ()) if not key.endswith("_time")]
    sectors: dict[str, dict[str, str]] = defaultdict(dict)
    for name, found in sorted(fields.items()):
        sector = repr([found.get(key) for key in (*keys, *_PLATFORM_FIELDS)])
        sectors[sector][_CREATED.sub("", Path(name).name)] = name
    for names in sectors.values():
        for group in group_files(list(names.values()), reader=reader.name):
            yield group[reader.name]


def _image(reader: Any, paths: dict[str, Path], fields: dict[str, Any]) -> Image:
    names: list[str] = []
    for kind in _window_kinds(reader):
        if names := sorted(_named(reader, kind, paths)):
            for needed in reader.config["file_types"][kind].get("requires") or ():
                if not (found := _named(reader, needed, paths)):
                    raise InputError(f"{paths[names[0]]}: needs its scan's {needed} file too")
                names += found
            break
    files = [str(paths[name]) for name in names or sorted(paths)]
    image = Image(name_of(Path(files[0])), reader.name, files, 0, math.nan)
    if names:
        with reading(files[0]), _window_band(image) as band:
            if band is not None:
                return replace(image, time=_seconds(band.attrs["start_time"]))
    start = fields[min(paths)].get("start_time")
    return replace(image, time=_seconds(start), problem=NO_WINDOW_BAND)


def _seconds(time: datetime | None) -> float:
    return math.nan if time is None else time.replace(tzinfo=UTC).timestamp()


def _distance(band: Any) -> float:
    """In microns from the best band; infinite for all but brightness temperatures of the window."""
    wavelength = band.get("wavelength")
    if wavelength is None or band.get("calibration") not in (None, _CALIBRATION):
        return math.inf
    return abs(wavelength.central - BEST_MICRONS) if is_window(wavelength.central) else math.inf


def _window_kinds(reader: Any) -> list[str]:
    """The kinds of file that may hold a window band, the best first."""
    if not any(band.get("wavelength") for band in reader.all_ids):
        return list(reader.config["file_types"])  # only the files can tell
    kinds = []
    for band in sorted(reader.all_ids, key=_distance):
        if math.isfinite(_distance(band)):
            kinds += np.atleast_1d(reader.all_ids[band]["file_type"]).tolist()
    return [kind for kind in kinds if kind in reader.config["file_types"]]


@contextmanager
def _window_band(image: Image) -> Iterator[Any]:
    """The band, still unread, or None. Links give Satpy the files under their original names."""
    with _settings(), TemporaryDirectory() as folder:
        links = {Path(folder, _original_name(path)): path for path in map(Path, image.files)}
        for link, path in links.items():
            link.symlink_to(path.resolve(strict=True))
        scene = satpy.Scene(filenames=list(map(str, links)), reader=image.reader)
        best = min(scene.available_dataset_ids(), key=_distance, default=None)
        if best is None or math.isinf(_distance(best)):
            yield None
            return
        scene.load([best])
        if (name := best["name"]) not in scene or "area" not in scene[name].attrs:
            raise InputError(
                f"{image.files[0]}: lacks variables that Satpy needs to read its band {name}; "
                "use the file as it was published"
            )
        yield scene[name].squeeze()


def _pixels(band: Any, lats: Floats, lons: Floats) -> tuple[Floats, Floats]:
    """The fractional rows and columns of places; NaN for those outside."""
    area = band.attrs["area"]
    if isinstance(area, AreaDefinition):
        columns, rows = area.get_array_coordinates_from_lonlat((lons + 180) % 360 - 180, lats)
    else:
        rows, columns = _between_tie_points(area, lats, lons)
    height, width = band.shape
    inside = (rows >= 0) & (rows <= height - 1) & (columns >= 0) & (columns <= width - 1)
    return np.where(inside, rows, np.nan), np.where(inside, columns, np.nan)


def _between_tie_points(area: Any, lats: Floats, lons: Floats) -> Any:
    """For the older imagers, which give a position for each pixel in place of a projection."""
    ties = (np.asarray(each[::_TIE_POINTS, ::_TIE_POINTS]) for each in area.get_lonlats())
    east, north = (next(ties) - lons.mean() + 180) % 360 - 180, next(ties) - lats.mean()
    near = np.abs(east) <= np.ptp(lons) / 2 + _TIE_DEGREES
    near &= np.abs(north) <= np.ptp(lats) / 2 + _TIE_DEGREES
    if min(near.any(axis=0).sum(), near.any(axis=1).sum()) < 2:
        return np.full((2, *lats.shape), np.nan)
    wanted = (lats - lats.mean(), lons - lons.mean())
    found = griddata((north[near], east[near]), np.argwhere(near) * _TIE_POINTS, wanted)
    return np.moveaxis(found, -1, 0)


def _zenith_angle(band: Any, lat: float, lon: float) -> float:
    """Of the satellite, seen from a place; NaN if the file does not say where it is."""
    try:
        east, north, metres = map(float, get_satpos(band, preference="actual"))
    except KeyError:
        return math.nan
    satellite, place = np.array([[east], [north], [metres / 1000]]), np.array([[lon], [lat], [0]])
    _, elevation = get_observer_look(*satellite, band.attrs["start_time"], *place)
    return 90 - float(elevation[0])
