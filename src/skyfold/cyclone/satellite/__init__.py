"""Satellite files as kelvin maps. A format's libraries are imported when a file needs them."""

from skyfold.cyclone.satellite.image import Image
from skyfold.cyclone.satellite.readers import (
    cause_of,
    covers,
    is_satellite_file,
    list_images,
    read_map,
)

__all__ = ["Image", "cause_of", "covers", "is_satellite_file", "list_images", "read_map"]
