"""Each layout and recipe, with simulated data of a small and a large size."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from skyfold import read_tracks
from skyfold.demo.detections import simulate_detections
from skyfold.demo.storms import write_grey_storms, write_storms
from skyfold.demo.tracks import write_tracks

SEED = 11


class Case(NamedTuple):
    write: Callable[[Path, int], None]
    sizes: tuple[int, int]
    """Training rows. The test set has a quarter as many, or for colour frames as many."""
    task: dict[str, Any]


def colour_frames(data: Path, size: int) -> None:
    write_storms(data, frames_per_storm=size, seed=SEED)


def grey_frames(data: Path, size: int) -> None:
    write_grey_storms(data, storms=8, test_storms=2, frames_per_storm=size // 8, seed=SEED)


def tracks(data: Path, size: int) -> None:
    write_tracks(data, train=size, test=size // 4, days=8, seed=SEED)
    labels = pd.read_csv(data / "train.csv")["bird_group"]
    seen = simulate_detections(read_tracks(data / "train.csv"), labels, clock_s=1, pointing_deg=1)
    seen.to_csv(data / "detections.csv", index=False)
    (data / "turbines.csv").write_text("lon,lat\n6.8,53.45\n6.81,53.45\n")


def table_rows(size: int, seed: int = SEED) -> pd.DataFrame:
    """Twenty numbers, and a number `y` and a class `kind` that follow from three of them."""
    random = np.random.default_rng(seed)
    rows = pd.DataFrame(random.normal(size=(size, 20))).add_prefix("x").round(4)
    rows["y"] = rows["x0"] * rows["x1"] + np.sin(rows["x2"]) + random.normal(0, 0.1, size)
    return rows.assign(kind=pd.cut(rows["y"], [-99, -1, 0.5, 99], labels=["low", "mid", "high"]))


def table(data: Path, size: int) -> None:
    data.mkdir(parents=True)
    table_rows(size).to_csv(data / "train.csv", index_label="id")
    table_rows(size // 4, SEED + 1).to_csv(data / "test.csv", index_label="id")


_IOAI, _NASA, _AICUP = ({"layout": name, "data": "../data"} for name in ("ioai", "nasa", "aicup"))
_TABLE = {"layout": "table", "train": "../data/train.csv", "test": "../data/test.csv", "id": "id"}
_CLASSES = {**_TABLE, "target": "kind", "ignore": ["y"]}
_DEPLOYED = {
    "explain": True,
    "traffic": True,
    "curtail": {"turbines": "../data/turbines.csv"},
    "cameras": {"detections": "../data/detections.csv", "tracks": "../data/train.csv"},
}
# At their own sizes these fits take hours, and would hide all else.
_FEW_FOLDS = {"folds": 3, "finer_folds": 2}
_FEW_TREES = {"recipe": "published", "every_model": {"trees": 5, "seeds": [0]}, **_FEW_FOLDS}
_FEW_STEPS = {"steps": 30, "seeds": [0]}

CASES = {
    "ioai": Case(colour_frames, (40, 1000), _IOAI),
    "ioai-published": Case(colour_frames, (40, 1000), {**_IOAI, "recipe": "published"}),
    "nasa": Case(grey_frames, (80, 4000), _NASA),
    "nasa-published": Case(grey_frames, (80, 4000), {**_NASA, "recipe": "published"}),
    "nasa-alexnet": Case(
        grey_frames, (80, 2000), {**_NASA, "recipe": "alexnet", "every_model": _FEW_STEPS}
    ),
    "nasa-resnet18": Case(
        grey_frames, (40, 320), {**_NASA, "features": ["resnet18"], "use": ["ridge"]}
    ),
    "aicup": Case(tracks, (800, 16_000), {**_AICUP, **_DEPLOYED}),
    "aicup-published": Case(tracks, (800, 12_000), {**_AICUP, **_FEW_TREES}),
    "aicup-track_cnn": Case(
        tracks,
        (800, 12_000),
        {
            **_AICUP,
            **_FEW_FOLDS,
            "features": ["track_cnn"],
            "use": ["ridge"],
            "every_model": {"embedding_steps": 30},
        },
    ),
    "numbers": Case(table, (1000, 100_000), {**_TABLE, "target": "y", "ignore": ["kind"]}),
    "classes": Case(table, (1000, 100_000), _CLASSES),
    "classes-published": Case(table, (1000, 50_000), {**_CLASSES, **_FEW_TREES}),
}
