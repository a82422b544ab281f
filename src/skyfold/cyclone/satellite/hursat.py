"""HURSAT-B1: https://www.ncei.noaa.gov/products/hurricane-satellite-data

Its netCDF-4 files are read as plain HDF5, which is eight times as fast.
"""

import math
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from skyfold.cyclone.planes import Plane
from skyfold.cyclone.satellite.image import (
    NO_POSITION,
    NO_TIME,
    Image,
    Places,
    check_view,
    degrees_east,
    name_of,
    position,
)
from skyfold.cyclone.satellite.sampling import Floats, grid_degrees, places_on, sampled

_REACH = 10.5  # degrees from the centre to each edge
_SECONDS_A_DAY = 86_400
_DECIMALS = 4  # of a degree; more are the noise of single precision


def images_in(path: Path) -> list[Image]:
    """The images of a file, whatever its name, or none if it is of another kind."""
    if not h5py.is_hdf5(path):
        return []
    with h5py.File(path) as file:
        if not all(name in file for name in ("IRWIN", "CentLat", "sid")):
            return []
        days, lats, lons, ids = (_all(file, n) for n in ("htime", "CentLat", "CentLon", "sid"))
    images = []
    for index, day in enumerate(days.tolist()):
        # This is the synoptic time, to which the centre belongs. The scan starts a little before.
        time = float(np.round(day * _SECONDS_A_DAY))
        lat, lon = float(lats[index]), degrees_east(float(lons[index]))
        is_placed = abs(lat) <= 90 and math.isfinite(lon)
        images.append(
            Image(
                name=name_of(path) + (f"_{index}" if len(days) > 1 else ""),
                reader="hursat",
                files=[str(path)],
                index=index,
                time=time,
                storm=ids[index].tobytes().decode().strip("\0 "),
                lat=round(lat, _DECIMALS) if is_placed else None,
                lon=round(lon, _DECIMALS) if is_placed else None,
                problem=NO_TIME if math.isnan(time) else "" if is_placed else NO_POSITION,
            )
        )
    return images


def covers(image: Image, places: Places) -> list[bool]:
    """Which places lie in the square about the file's centre."""
    north, east = position(image, None, None)
    return [max(abs(lat - north), abs(degrees_east(lon, east))) <= _REACH for lat, lon in places]


def read_map(image: Image, lat: float | None, lon: float | None, side: int) -> Plane:
    """The window band about a position, or about the file's own."""
    lat, lon = position(image, lat, lon)
    with h5py.File(image.files[0]) as file:
        check_view(image, _all(file, "VZA")[image.index])
        own_lons = np.unwrap(_all(file, "lon").astype(float), period=360)
        middle = float(own_lons[len(own_lons) // 2])
        lats, lons = grid_degrees(lat, middle + degrees_east(lon, middle), side)
        band = file["IRWIN"]
        scale, offset = (band.attrs[name].item() for name in ("scale_factor", "add_offset"))

        def read(rows: slice, columns: slice) -> Floats:
            # The fill value unpacks to -1 K, which is dropped as impossible.
            return np.asarray(band[image.index, rows, columns] * np.float32(scale) + offset)

        rows, columns = places_on(_all(file, "lat"), lats), places_on(own_lons, lons)
        return sampled(read, rows[:, None], columns[None], lat)


def _all(file: h5py.File, name: str) -> Any:
    """A small variable. h5py's usual interface takes several times as long to read one."""
    variable = h5py.h5d.open(file.id, name.encode())
    values = np.empty(variable.shape, variable.dtype)
    variable.read(h5py.h5s.ALL, h5py.h5s.ALL, values)
    return values
