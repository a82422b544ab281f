"""The published coldness map: each pixel's position along the colour bar."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from skyfold.cyclone.frames import Camera, FramePath, Palette, read_grey
from skyfold.cyclone.mcidas import SCENE_ROWS, read_scene_and_bar
from skyfold.cyclone.units import COLDEST, to_counts

_BAR_COLUMNS = slice(110, 590)
_ROWS = SCENE_ROWS - 1
# Grey goes along the bar from 302 K to 180 K, where the published thresholds were set for it.
_GREY_COUNTS = to_counts(np.linspace(302, 180, 256))
_FROM_BRIGHTNESS = (2.5 * _GREY_COUNTS - _BAR_COLUMNS.start).clip(0, COLDEST).astype(np.uint16)


def reference_palette(path: FramePath) -> Palette:
    """The colours of a frame's bar from warm to cold, for `Camera.palette`."""
    return _palette(read_scene_and_bar(path)[1])


def coldness_map(path: FramePath, camera: Camera) -> NDArray[np.uint16]:
    """Coldness from 0 to `COLDEST`: 455 × 640 for a colour frame and 366 × 366 for a grey one."""
    if not camera.colour:
        return np.asarray(_FROM_BRIGHTNESS.take(read_grey(path)))
    scene, bar = read_scene_and_bar(path)
    cells = scene[:_ROWS].view("<u4")[..., 0] >> 2
    cells &= 0x3F3F3F
    coldness: NDArray[np.uint16] = _look_up_table(camera.palette or _palette(bar)).take(cells)
    if len(coldness) < _ROWS:
        return np.pad(coldness, ((0, _ROWS - len(coldness)), (0, 0)), "edge")
    return coldness


def _palette(bar: NDArray[np.uint8]) -> Palette:
    return tuple(map(tuple, bar[:, _BAR_COLUMNS, :3].mean(axis=0).tolist()))


@lru_cache(maxsize=2)
def _look_up_table(palette: Palette) -> NDArray[np.uint16]:
    """The nearest entry for each cell of a 64³ colour cube, indexed by the bytes B, G, R."""
    colours, positions = np.unique(np.array(palette), axis=0, return_index=True)
    order = positions.argsort()  # of equally near entries the warmest wins
    levels = np.arange(2, 256, 4)
    red, green, blue = (levels[:, None] - colours[order].T[:, None]) ** 2
    coldness = (positions[order] * (COLDEST / (len(palette) - 1))).round()
    table = np.zeros((64, 256, 256), np.uint16)
    for g in range(64):
        red_and_green = red + green[g]
        for b in range(64):
            table[b, g, :64] = coldness[(red_and_green + blue[b]).argmin(axis=1)]
    return table.ravel()
