"""Digital Typhoon: http://agora.ex.nii.ac.jp/digital-typhoon/dataset/

A frame is north up, in Lambert's azimuthal equal-area projection about the storm's centre.
"""

import re
from datetime import UTC, datetime
from pathlib import Path

import h5py

from skyfold.cyclone.planes import Plane
from skyfold.cyclone.satellite.image import Image, Places, name_of
from skyfold.cyclone.satellite.sampling import offsets_km, places_on, sampled
from skyfold.cyclone.units import KM_PER_PIXEL
from skyfold.errors import InputError

_NAME = re.compile(r"(?P<hour>\d{10})-(?P<storm>\d{6})-")
_SHAPE = (512, 512)
_KM = 5.0
"""A pixel. The makers give about 10 km for a halved frame, and 2,600 km for its width."""


def images_in(path: Path) -> list[Image]:
    """The image of a file, or none if it is of another kind."""
    if not h5py.is_hdf5(path):
        return []
    with h5py.File(path) as file:
        if (frame := _frame(file)) is None or frame.shape != _SHAPE:
            return []
    if not (name := _NAME.search(path.name)):
        raise InputError(
            f"{path}: only the name of a Digital Typhoon file tells its time and storm; "
            "restore it, as in 2007100300-200717-MTS1-1.h5"
        )
    time = datetime.strptime(name["hour"], "%Y%m%d%H").replace(tzinfo=UTC).timestamp()
    return [Image(name_of(path), "digital_typhoon", [str(path)], 0, time, name["storm"])]


def covers(image: Image, places: Places) -> list[bool]:
    """A frame does not say where it is, so no place can be ruled out."""
    return [True] * len(places)


def read_map(image: Image, lat: float | None, lon: float | None, side: int) -> Plane:
    """The middle of the frame. The latitude only tells the hemisphere."""
    places = places_on(offsets_km(_SHAPE[0]) * _KM / KM_PER_PIXEL, offsets_km(side))
    with h5py.File(image.files[0]) as file:
        frame = _frame(file)
        return sampled(lambda *window: frame[window], places[:, None], places[None], lat)


def _frame(file: h5py.File) -> h5py.Dataset:
    return file.get("Infrared" if "Infrared" in file else "infrared")
