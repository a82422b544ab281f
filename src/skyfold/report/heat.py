"""Grad-CAM maps drawn over the frames that they explain."""

from dataclasses import dataclass

import cv2
import numpy as np
import pandas as pd
from PIL import Image

from skyfold.learn.arrays import Array
from skyfold.report.pictures import embedded

MOST_STORMS = 3
_SIDE = 176
_OPACITY = 0.8


@dataclass(frozen=True)
class Heat:
    """Each image is a data URI."""

    frame: str
    median: str
    members: list[str]


def frames_to_explain(frames: pd.DataFrame) -> pd.DataFrame:
    """The strongest estimate of each of a few storms, and a middling one for contrast."""
    ranked = frames.sort_values("wind", ascending=False, kind="stable")
    peaks = ranked.drop_duplicates("storm")[:MOST_STORMS]
    return pd.concat([peaks, ranked.iloc[[len(ranked) // 2]]]).drop_duplicates("id")


def heat_pictures(pixels: bytes, median: Array, members: Array) -> Heat:
    """A frame, plain and with where the networks look."""
    frame = _enlarged(np.frombuffer(pixels, np.uint8).reshape(median.shape))[..., None]

    def over_frame(heat: Array) -> str:
        levels = _enlarged(cv2.convertScaleAbs(heat, alpha=255))
        colours = cv2.applyColorMap(levels, cv2.COLORMAP_AUTUMN)[..., ::-1]
        cover = _OPACITY / 255 * levels[..., None]
        return embedded(Image.fromarray((cover * colours + (1 - cover) * frame).astype(np.uint8)))

    return Heat(over_frame(np.zeros_like(median)), over_frame(median), [*map(over_frame, members)])


def _enlarged(image: Array) -> Array:
    return cv2.resize(image, (_SIDE, _SIDE), interpolation=cv2.INTER_CUBIC)
