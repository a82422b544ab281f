"""A frame, its temperatures and its centre, as images to embed."""

from base64 import b64encode
from dataclasses import dataclass
from io import BytesIO

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageOps

from skyfold.cyclone.centre import Centre, locate
from skyfold.cyclone.field import SEA_KELVIN
from skyfold.cyclone.frames import decode
from skyfold.cyclone.units import KM_PER_PIXEL, NO_DATA, to_kelvin
from skyfold.learn.arrays import Array

SIDE = 360
CLOSE_UP_KM = 480
_MARK = (255, 110, 20)


@dataclass(frozen=True)
class Pictures:
    """Each image is a data URI."""

    frame: str
    temperatures: str
    centre: str
    eye_km: float
    """The eye's diameter; 0 where none was found."""


def frame_pictures(path: str | None, kelvin: Array | None) -> Pictures:
    """The frame as it came (a satellite file in grey), its map on the grid, and its centre."""
    kelvin = np.zeros((SIDE, SIDE), np.uint8) if kelvin is None else kelvin
    levels = cv2.convertScaleAbs(np.nan_to_num(SEA_KELVIN - to_kelvin(kelvin)), alpha=255 / 115)
    centre = locate(kelvin)
    return Pictures(
        embedded((decode(path) if path else Image.fromarray(levels)).convert("RGB")),
        embedded(Image.fromarray(cv2.applyColorMap(levels, cv2.COLORMAP_MAGMA)[..., ::-1])),
        embedded(_close_up(kelvin, centre)),
        2 * centre.eye_radius * KM_PER_PIXEL,
    )


def _close_up(kelvin: Array, centre: Centre) -> Image.Image:
    reach = round(CLOSE_UP_KM / KM_PER_PIXEL / 2)
    x, y = round(centre.x), round(centre.y)
    patch = Image.fromarray(kelvin).crop((x - reach, y - reach, x + reach + 1, y + reach + 1))
    patch = ImageOps.autocontrast(patch, ignore=NO_DATA)
    image = patch.resize((SIDE, SIDE), Image.Resampling.BICUBIC).convert("RGB")
    draw, middle = ImageDraw.Draw(image), np.full(2, SIDE / 2)
    if centre.eye_radius:
        draw.circle(middle.tolist(), centre.eye_radius * SIDE / patch.width + 2, None, _MARK, 3)
    else:
        for arm in 12 * np.eye(2):
            draw.line([*(middle - arm), *(middle + arm)], _MARK, 3)
    return image


def embedded(image: Image.Image) -> str:
    """A small JPEG of an image, as a data URI."""
    image.thumbnail((2 * SIDE, SIDE))
    buffer = BytesIO()
    image.save(buffer, "JPEG", quality=72)
    return "data:image/jpeg;base64," + b64encode(buffer.getvalue()).decode()
