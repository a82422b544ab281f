"""Drawing a temperature field as the satellite products do."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from skyfold.cyclone import mcidas
from skyfold.cyclone.frames import COLOUR_WIDTH
from skyfold.cyclone.units import GREY_KELVIN, to_counts

MCIDAS_SCENE = (mcidas.SCENE_ROWS, COLOUR_WIDTH)
_BANNER_ROWS = 24


def draw_mcidas(
    kelvin: NDArray[np.float32], caption: str = "", *, overlay: bool = True
) -> Image.Image:
    """A 640 × 480 frame with bar and banner. The field is centred; NaN and margins are black."""
    counts = Image.fromarray(to_counts(kelvin))
    left, top = (counts.width - COLOUR_WIDTH) // 2, (counts.height - mcidas.SCENE_ROWS) // 2
    counts = counts.crop((left, top, left + COLOUR_WIDTH, top + mcidas.SCENE_ROWS))
    counts.putpalette(mcidas.COLOURS.tobytes())
    scene = np.array(counts.convert("RGB"))
    if overlay:
        _draw_overlay(scene)
    banner = np.zeros((_BANNER_ROWS, COLOUR_WIDTH, 3), np.uint8)
    _print(banner, caption, (20, _BANNER_ROWS - 2), (255, 255, 255))
    banner[: mcidas.BAR_ROWS] = mcidas.BAR
    return Image.fromarray(np.vstack([scene, banner]))


def draw_grey(kelvin: NDArray[np.float32]) -> Image.Image:
    """A frame of the `nasa` layout, in which brighter is colder."""
    black, white = GREY_KELVIN
    share = (kelvin - black) / (white - black)
    return Image.fromarray((255 * np.nan_to_num(share).clip(0, 1)).round().astype(np.uint8))


def _draw_overlay(scene: NDArray[np.uint8]) -> None:
    rows = np.arange(0, len(scene), 6)
    coast = np.column_stack([70 + rows // 4 + 14 * np.sin(rows / 23) + 5 * np.sin(rows / 7), rows])
    cv2.polylines(scene, [coast.astype(np.int32)], False, mcidas.COAST_COLOUR)
    for row, latitude in ((93, "20"), (381, "10")):
        scene[row] = mcidas.GRID_COLOUR
        _print(scene, latitude, (560, row + 4), mcidas.LATITUDE_COLOUR)
    for column, longitude in ((12, "70"), (290, "60"), (568, "50")):
        scene[:, column] = mcidas.GRID_COLOUR
        _print(scene, longitude, (column - 8, 440), mcidas.LONGITUDE_COLOUR)


def _print(
    pixels: NDArray[np.uint8], text: str, corner: tuple[int, int], colour: tuple[int, int, int]
) -> None:
    # Through a mask, because McIDAS lettering has no soft edges.
    ink = np.zeros(pixels.shape[:2], np.uint8)
    cv2.putText(ink, text, corner, cv2.FONT_HERSHEY_PLAIN, 0.8, 255)
    pixels.reshape(-1, 3)[np.flatnonzero(ink > 110)] = colour
