"""netCDF on latitude and longitude, such as GridSat and MERGIR: https://cfconventions.org"""

import math
import re
import warnings
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import h5py
import netCDF4
import numpy as np
import pandas as pd
import xarray as xr

from skyfold.cyclone.planes import Plane
from skyfold.cyclone.satellite.image import (
    BEST_MICRONS,
    NO_TIME,
    NO_WINDOW_BAND,
    Image,
    Places,
    is_window,
    name_of,
    position,
    version_of,
)
from skyfold.cyclone.satellite.sampling import Floats, grid_degrees, places_on, sampled
from skyfold.errors import InputError

TOO_COARSE = "too coarse"

_COARSEST = 0.25  # degrees a pixel, which is as wide as a typical eye
_HOLE = 2.5  # usual steps between two columns, from which on the file has nothing between them
_DECIMALS = 4  # of a degree, to which two longitudes are the same
_ZERO_CELSIUS = 273.15

_LATITUDE = re.compile(r"lat(itude)?|degrees?_?n(orth)?", re.IGNORECASE)
_LONGITUDE = re.compile(r"lon(gitude)?|degrees?_?e(ast)?", re.IGNORECASE)
_KELVIN = re.compile(r"(deg(rees?)?[ _]?)?(k|kelvins?)|", re.IGNORECASE)
_CELSIUS = re.compile(r"(deg(rees?)?[ _]?|°)?(c|celsius)", re.IGNORECASE)
_BRIGHTNESS = re.compile(r"brightness.temp|^(tbb?|bt|ir|irwin|irwvp|ch)(?![a-z])", re.IGNORECASE)
_OTHER_QUANTITY = re.compile(
    r"irwvp|vapou?r|GHz|microwave|deviation|varia(bility|nce)|differen|uncertain", re.IGNORECASE
)
_MICRONS = re.compile(r"(\d+\.?\d*)(?:\s*-\s*(\d+\.?\d*))?[\s-]*(?:[uµμ]m|micro)", re.IGNORECASE)
_KNOWN_BANDS = ("irwin_cdr", "irwin", "ch4", "tbb_13")
"""The window bands of GridSat-B1, HURSAT, GridSat-GOES and JAXA's gridded Himawari files."""


@dataclass(frozen=True)
class _Layout:
    """Where a file keeps its window band."""

    band: str | None
    axes: tuple[str, str]
    """The dimensions of latitude and longitude."""

    lats: Floats
    lons: Floats
    time_axis: str | None
    times: list[float]


def images_in(path: Path) -> list[Image]:
    """An image for each time of a file, or none if it has no axes of latitude and longitude."""
    with path.open("rb") as file:
        is_netcdf = file.read(3) == b"CDF" or h5py.is_hdf5(path)
    if not is_netcdf or (layout := _layout(str(path), version_of(path))) is None:
        return []
    step = max(np.median(np.abs(np.diff(axis))) for axis in (layout.lats, layout.lons))
    problem = TOO_COARSE if round(step, _DECIMALS) > _COARSEST else ""
    problem = problem if layout.band else NO_WINDOW_BAND
    images, repeats = [], Counter(layout.times)
    for index, time in enumerate(layout.times):
        name, cause = name_of(path), NO_TIME if math.isnan(time) else problem
        if len(layout.times) > 1:
            is_told = repeats[time] == 1 and not math.isnan(time)
            name += (
                f"_{datetime.fromtimestamp(time, UTC):%Y%m%dT%H%M%S}" if is_told else f"_{index}"
            )
        images.append(Image(name, "cf", [str(path)], index, time, problem=cause))
    return images


def covers(image: Image, places: Places) -> list[bool]:
    """Which places lie between the file's latitudes and longitudes."""
    layout = _layout_of(image)
    return [
        bool(layout.lats.min() <= lat <= layout.lats.max())
        and bool(np.isfinite(_columns(layout.lons, lon, np.array([lon]))[1][0]))
        for lat, lon in places
    ]


def read_map(image: Image, lat: float | None, lon: float | None, side: int) -> Plane:
    """The window band about a position."""
    lat, lon = position(image, lat, lon)
    layout, (lats, lons) = _layout_of(image), grid_degrees(lat, lon, side)
    order, columns = _columns(layout.lons, lon, lons)
    with _open(image.files[0]) as file:
        band = file[layout.band].variable
        others = (name for name in band.dims if name not in layout.axes)
        moment = {name: image.index if name == layout.time_axis else 0 for name in others}
        zero = _ZERO_CELSIUS if _CELSIUS.fullmatch(_units(band)) else 0.0

        def read(rows: slice, columns: slice) -> Floats:
            # Across the file's seam, the window is in two pieces.
            wanted, pieces = np.sort(order[columns]), []
            for run in np.split(wanted, np.flatnonzero(np.diff(wanted) > 1) + 1):
                window = dict(zip(layout.axes, (rows, slice(run[0], run[-1] + 1)), strict=True))
                pieces.append(band.isel(moment | window).load().transpose(*layout.axes).values)
            return np.asarray(np.hstack(pieces)[:, wanted.searchsorted(order[columns])] + zero)

        return sampled(read, places_on(layout.lats, lats)[:, None], columns[None], lat)


def _columns(own: Floats, centre: float, wanted: Floats) -> tuple[Any, Floats]:
    """The file's columns from west to east about a centre, and where longitudes lie among them."""
    east, order = np.unique(((own - centre + 180) % 360 - 180).round(_DECIMALS), return_index=True)
    places, steps = places_on(east, wanted - centre), np.diff(east)
    in_hole = np.isin(np.floor(places), np.flatnonzero(steps > _HOLE * np.median(steps)))
    return order, np.where(in_hole, np.nan, places)


def _open(path: str) -> Any:
    with warnings.catch_warnings(action="ignore"):  # of odd variables that are never read
        return xr.open_dataset(
            Path(path).absolute(), engine="netcdf4", decode_times=False, decode_timedelta=False
        )


def _layout_of(image: Image) -> _Layout:
    if (layout := _layout(image.files[0], version_of(image.files[0]))) is None:
        raise InputError(f"{image.files[0]}: has changed since it was listed")
    return layout


@lru_cache(maxsize=16)
def _layout(path: str, version: object) -> _Layout | None:
    with _open(path) as file:
        lat, lon = _axis(file, _LATITUDE), _axis(file, _LONGITUDE)
        if lat is None or lon is None or lat.dims == lon.dims:
            return None
        lats, lons, axes = lat.values.astype(float), lon.values.astype(float), lat.dims + lon.dims
        if abs(np.sign(np.diff(lats)).sum()) != len(lats) - 1 or not np.isfinite(lons).all():
            raise InputError(f"{path}: has latitudes out of order, or gaps in its coordinates")
        bands = {
            name: field
            for name, field in file.data_vars.items()
            if set(axes) <= set(field.dims) and _is_brightness_temperature(field)
        }
        if not bands:
            raise InputError(
                f"{path}: has no brightness temperature; it needs a variable in kelvin or Celsius "
                "with the standard_name toa_brightness_temperature"
            )
        band = _window_band(path, bands)
        field = bands[band or next(iter(bands))]
        time_axis, times = _times(file, field)
        if extra := [n for n in field.dims if field.sizes[n] > 1 and n not in (*axes, time_axis)]:
            raise InputError(
                f"{path}: {field.name} varies along {' and '.join(extra)}; "
                "besides latitude and longitude it may have only a time with CF units"
            )
        return _Layout(band, axes, lats, lons, time_axis, times)


def _axis(file: Any, kind: re.Pattern[str]) -> Any:
    """The coordinate of this kind. One that is named like its dimension comes first."""
    for name in sorted(file.variables, key=lambda name: name not in file.dims):
        variable = file.variables[name]
        words = (name, _units(variable), str(variable.attrs.get("standard_name")))
        if variable.ndim == 1 and variable.size > 1 and any(map(kind.fullmatch, words)):
            return variable
    return None


def _units(variable: Any) -> str:
    return str(variable.attrs.get("units", "")).strip()


def _description(field: Any) -> str:
    keys = ("standard_name", "long_name", "wavelength")
    return " ".join([field.name, *(str(field.attrs.get(key, "")) for key in keys)])


def _is_brightness_temperature(field: Any) -> bool:
    is_temperature = _KELVIN.fullmatch(_units(field)) or _CELSIUS.fullmatch(_units(field))
    return bool(is_temperature and _BRIGHTNESS.search(_description(field)))


def _window_band(path: str, bands: dict[str, Any]) -> str | None:
    """By its known name, by its wavelength, or as the only one that could be it."""
    stated, unstated = {}, []
    for name, field in bands.items():
        if _OTHER_QUANTITY.search(text := _description(field)):
            continue
        if not (found := _MICRONS.search(text)):
            unstated.append(name)
        elif is_window(microns := (float(found[1]) + float(found[2] or found[1])) / 2):
            stated[name] = abs(microns - BEST_MICRONS)
    best = [name for name in stated if stated[name] == min(stated.values())] or unstated
    for known in _KNOWN_BANDS:
        if named := [name for name in best if name.lower() == known]:
            return named[0]
    if len(best) > 1:
        raise InputError(
            f"{path}: any of {', '.join(best)} could be the infrared window band; "
            "keep only that one, or name it irwin"
        )
    return best[0] if best else None


def _times(file: Any, field: Any) -> tuple[str | None, list[float]]:
    """The dimension of time if the field has one, and each time in seconds."""
    clocks = [
        file[name]
        for name, variable in file.variables.items()
        if " since " in _units(variable)
        and (variable.size == 1 or (variable.ndim == 1 and variable.dims[0] in field.dims))
    ]
    if not clocks:
        start = pd.to_datetime(file.attrs.get("time_coverage_start"), utc=True, errors="coerce")
        return None, [math.nan if pd.isna(start) else start.timestamp()]
    clock = max(clocks, key=lambda c: (c.size, c.name in field.dims, c.name == "time"))
    values, calendar = clock.values.astype(float).ravel(), clock.attrs.get("calendar", "standard")
    times, known = np.full(len(values), np.nan), np.isfinite(values)
    if known.any():
        dates = netCDF4.num2date(values[known], _units(clock), calendar)
        times[known] = netCDF4.date2num(dates, "seconds since 1970-01-01", calendar)
    return next(iter(clock.dims), None), times.round().tolist()
