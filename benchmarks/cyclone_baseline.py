"""The published method in plain NumPy and SciPy: the oracle for tests, the baseline for timings."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage


def colour_cube(reference: Path) -> NDArray[np.float32]:
    """Coldness of the bar entry nearest to each cell of a 64³ RGB cube."""
    pixels = np.asarray(Image.open(reference).convert("RGB"), float)
    bar = pixels[456:468, 110:590].mean(axis=0)
    centres = 4 * np.indices((64, 64, 64)).reshape(3, 64, -1).transpose(1, 2, 0) + 2
    nearest = [np.square(plane[:, None] - bar).sum(axis=2).argmin(axis=1) for plane in centres]
    return (np.reshape(nearest, (64, 64, 64)) / (len(bar) - 1)).astype(np.float32)


def read_coldness(path: Path, cube: NDArray[np.float32]) -> NDArray[np.float32]:
    cells = np.asarray(Image.open(path).convert("RGB"))[:455] >> 2
    return np.asarray(cube[tuple(np.moveaxis(cells, 2, 0))])


def centre(coldness: NDArray[np.float32]) -> tuple[int, int]:
    density = ndimage.gaussian_filter((coldness > 0.79).astype(np.float32), sigma=15)
    inland = np.pad(density[60:-60, 80:-80], ((60, 60), (80, 80)))
    return divmod(int(inland.argmax()), int(inland.shape[1]))


def four_features(coldness: NDArray[np.float32]) -> dict[str, float]:
    row, column = centre(coldness)
    padded = np.pad(ndimage.gaussian_filter(coldness, sigma=1), 70, mode="edge")
    window = padded[row : row + 141, column : column + 141]
    distance = np.hypot(*np.ogrid[-15:16, -15:16])
    walls = ndimage.percentile_filter(window, 10, footprint=(distance >= 5) & (distance <= 12))
    eyes, walls = window[15:-15, 15:-15].ravel(), walls[15:-15, 15:-15].ravel()
    best = (walls - eyes).argmax()
    return {
        "eye_score": float(walls[best] - eyes[best]),
        "eyewall_q10": float(walls[best]),
        "eye_c": float(eyes[best]),
        "cdo_mean": float(window[30:-30, 30:-30].mean()),
    }
