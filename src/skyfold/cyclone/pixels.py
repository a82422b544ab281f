"""Frames as a network sees them: square bytes, two steps to the kelvin below a tropical sea."""

import cv2
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skyfold.context import Context
from skyfold.cyclone.field import chill_field
from skyfold.cyclone.history import MAX_GAP_HOURS

_SLACK_HOURS = 0.25
"""Scans are not punctual."""


def middle_square(kelvin_map: NDArray[np.uint8], side: int, crop: int) -> NDArray[np.uint8]:
    """The middle `crop` pixels of a map, or as many as it has, resized to `side`."""
    crop = min(crop, *kelvin_map.shape)
    top, left = ((length - crop) // 2 for length in kelvin_map.shape)
    square = chill_field(kelvin_map)[top : top + crop, left : left + crop]
    resized = cv2.resize(square, (side, side), interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.convertScaleAbs(resized, alpha=2), np.uint8)


def pixel_features(kelvin_map: NDArray[np.uint8], side: int, crop: int) -> dict[str, bytes]:
    """The middle of a map, as the bytes that a network reads."""
    return {"pixels": middle_square(kelvin_map, side, crop).tobytes()}


def earlier_pixel_features(context: Context, hours: list[float]) -> pd.DataFrame:
    """For each of `hours`, the storm's last frame that is at least so much older.

    Where there is none, its first frame stands in. `earlier_hours` is how far back they reach.
    """
    rows = context.rows
    times, sources = rows["time"].to_numpy(float) / 3600, np.tile(rows.index, (len(hours), 1))
    ordered = rows.sort_values(["storm", "time", "id"])
    continues = ordered.groupby("storm")["time"].diff() <= MAX_GAP_HOURS * 3600
    spells = np.split(ordered.index.to_numpy(), np.flatnonzero(~continues)[1:])
    for spell in () if context.alone else spells:
        wanted = times[spell] - np.maximum(np.array(hours)[:, None] - _SLACK_HOURS, 0)
        sources[:, spell] = spell[(np.searchsorted(times[spell], wanted, "right") - 1).clip(0)]
    pixels = context.features["pixels"].to_numpy()
    frames = {f"pixels_{ago:g}h_ago": pixels[at] for ago, at in zip(hours, sources, strict=True)}
    reach = (times - times[sources]).max(axis=0).astype(np.float32)
    return pd.DataFrame({**frames, "earlier_hours": reach})


PHRASES = {
    "pixels": ("The middle of the frame", "image"),
}
"""Each column in plain words, and its unit."""


EARLIER_PHRASES = {
    "pixels_{hours}h_ago": ("The middle of the frame {hours} h earlier", "image"),
    "earlier_hours": ("How far back the earlier frames reach", "h"),
}
"""The same for the earlier frames."""


RESNET_PHRASES = {
    "resnet_{number}": ("Pattern {number} that a pretrained ResNet-18 sees in the frame", "score"),
}
"""Here, since importing the network's own module loads PyTorch."""
