"""Checking image files and decoding them at the standard size of their layout."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image, JpegImagePlugin, PngImagePlugin

from skyfold.cyclone.grid import SIDE
from skyfold.cyclone.units import GREY_KELVIN
from skyfold.errors import InputError

FramePath = str | PathLike[str]
Palette = tuple[tuple[float, float, float], ...]

COLOUR_WIDTH = 640
GREY_SIDE = 366
MIN_SIDE, MAX_SIDE = 64, 4096
MAX_ASPECT = 2
MAX_BYTES = 64 * 2**20

_BROKEN = (OSError, SyntaxError, ValueError, EOFError, Image.DecompressionBombError)


@dataclass(frozen=True)
class Camera:
    """How a data set draws its frames."""

    colour: bool
    """True for colour-enhanced McIDAS frames, False for grey ones in which brighter is colder."""

    palette: Palette | None = None
    """The bar of the published look-up. With None, each frame's own is used."""

    grey_kelvin: tuple[float, float] = GREY_KELVIN
    """The temperatures of black and white."""

    side: int | None = SIDE
    """Of the grid of kelvin maps. With None, a map has the frame's own pixels, as they lie."""


class UnjudgeableError(InputError):
    """A whole file from which no wind can be estimated. Other frames go on without it."""

    def __init__(self, path: FramePath, problem: str) -> None:
        super().__init__(f"{path}: {problem}")
        self.problem = problem


def check_frame(data: bytes) -> None:
    """Raise InputError if the header or the end of an image file shows it to be unusable."""
    _open(data)


@contextmanager
def naming(path: FramePath) -> Iterator[None]:
    """Put the file's name before the cause of any fault in it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_colour(path: FramePath) -> NDArray[np.uint8]:
    """The `colour_pixels` of a file."""
    return colour_pixels(decode(path))


def read_grey(path: FramePath) -> NDArray[np.uint8]:
    """The `grey_pixels` of a file, which must not be in colour."""
    if is_coloured(image := decode(path)):
        raise InputError(f"{path}: is in colour, which needs layout ioai; grey frames are expected")
    return grey_pixels(image)


def colour_pixels(image: Image.Image) -> NDArray[np.uint8]:
    """Pixels of a frame, 640 wide. A fourth, unused byte lets a pixel be read as one integer."""
    image = image if image.mode == "RGB" else image.convert("RGB")
    height = round(image.height * COLOUR_WIDTH / image.width)
    if image.width != COLOUR_WIDTH:
        # Averaging would invent colours that stand for other temperatures.
        image = image.resize((COLOUR_WIDTH, height), Image.Resampling.NEAREST)
    return np.frombuffer(image.tobytes("raw", "RGBX"), np.uint8).reshape(height, COLOUR_WIDTH, 4)


def grey_pixels(image: Image.Image) -> NDArray[np.uint8]:
    """Brightness of a frame's central square, 366 pixels a side."""
    image = image if image.mode == "L" else image.convert("L")
    if image.size != (GREY_SIDE, GREY_SIDE):
        side = min(image.size)
        left, top = (image.width - side) / 2, (image.height - side) / 2
        square = (left, top, left + side, top + side)
        image = image.resize((GREY_SIDE, GREY_SIDE), Image.Resampling.LANCZOS, square)
    return np.asarray(image)


def decode(path: FramePath) -> Image.Image:
    """The image of a file, within the limits on its size."""
    with naming(path):
        try:
            with Path(path).open("rb") as file:
                size = file.seek(0, 2)
                file.seek(0)
                data = file.read(min(size, MAX_BYTES + 1))
        except OSError as error:
            raise InputError(f"cannot be read ({error.strerror})") from None
        image = _open(data)
        try:
            image.load()
        except _BROKEN as error:
            raise InputError(f"the image is broken ({error})") from None
    if image.mode == "I;16":  # Pillow would clip these to white, not scale them
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image


def is_coloured(image: Image.Image) -> bool:
    """Averaged over blocks, so that a thin coloured coastline does not count."""
    if image.mode == "L":
        return False
    blocks = np.asarray((image if image.mode == "RGB" else image.convert("RGB")).reduce(8))
    return bool(np.mean(np.ptp(blocks, axis=2) > 60) > 0.005)


def _open(data: bytes) -> Image.Image:
    if len(data) > MAX_BYTES:
        raise InputError(f"the file is larger than {MAX_BYTES >> 20} MB")
    image: Image.Image
    try:
        if data.startswith(b"\xff\xd8"):
            image = JpegImagePlugin.JpegImageFile(BytesIO(data))
            complete = data.rfind(b"\xff\xd9") > image.fp.tell()  # type: ignore[union-attr]
        elif data.startswith(b"\x89PNG"):
            image = PngImagePlugin.PngImageFile(BytesIO(data))
            complete = data.rfind(b"IEND") > 0
        elif data.startswith(b"GIF8"):
            image = GifImagePlugin.GifImageFile(BytesIO(data))
            complete = data.rstrip(b"\0\r\n").endswith(b";")
        else:
            raise InputError("not a JPEG, PNG or GIF image" if data else "the file is empty")
    except InputError:
        raise
    except _BROKEN:
        raise InputError("the image's header is broken") from None
    short, long = sorted(image.size)
    if short < MIN_SIDE or long > MAX_SIDE or long > MAX_ASPECT * short:
        raise InputError(
            f"the image is {image.width} × {image.height} pixels; each side must be "
            f"{MIN_SIDE} to {MAX_SIDE}, and at most {MAX_ASPECT} times the other"
        )
    if not complete:
        raise InputError("the image is cut short")
    return image
