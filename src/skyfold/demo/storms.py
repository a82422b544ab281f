"""Simulated storms, written in the `ioai` and `nasa` layouts."""

import csv
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from skyfold.cyclone.frames import GREY_SIDE
from skyfold.demo.clouds import simulate_clouds
from skyfold.demo.drawing import MCIDAS_SCENE, draw_grey, draw_mcidas
from skyfold.demo.marker import simulated_folder

__all__ = ["draw_mcidas", "write_grey_storms", "write_probe", "write_storms"]

_DAYS = 5
_JPEG_QUALITY = 90


def write_storms(folder: Path, *, frames_per_storm: int = 80, seed: int = 0) -> None:
    """Write a training storm with daily-maximum labels and a stronger, larger test storm.

    `test_labels.csv` holds the test storm's simulated winds, for scoring.
    """
    simulated_folder(folder)
    rng = np.random.default_rng(seed)
    days = np.linspace(0, _DAYS, frames_per_storm, endpoint=False)

    def write_frames(code: str, start: datetime, winds: Iterable[float], size: float) -> list[str]:
        frames = folder / "Simulated_Dataset" / code
        frames.mkdir(parents=True, exist_ok=True)
        names = []
        for day, knots in zip(days, winds, strict=True):
            time = start + timedelta(days=day)
            names.append(f"{code}_4kmirimg_{time:%Y%m%d%H%M}.jpg")
            clouds = simulate_clouds(knots, MCIDAS_SCENE, rng, size=size)
            frame = draw_mcidas(clouds, f"SIMULATED {code.upper()} {time:%Y-%m-%d %H%M}")
            frame.save(frames / names[-1], quality=_JPEG_QUALITY)
        return names

    winds = np.interp(days, [0, 1, 2, 3, 4, 5], [25, 40, 70, 110, 135, 140])
    names = write_frames("2000al91", datetime(2000, 7, 1), winds, size=1.0)
    labels = [5 * round(winds[days // 1 == day // 1].max() / 5) for day in days]
    _write_csv(folder / "train.csv", ["Filename", "WindSpeed"], names, labels)

    winds = np.interp(days, [0, 1.5, 3.5, 5], [30, 55, 155, 105]).round()
    names = write_frames("2000al92", datetime(2000, 10, 1), winds, size=1.15)
    _write_csv(folder / "test.csv", ["Filename"], names)
    _write_csv(folder / "test_labels.csv", ["Filename", "WindSpeed"], names, winds.astype(int))


def write_grey_storms(
    folder: Path,
    *,
    storms: int = 4,
    test_storms: int = 1,
    frames_per_storm: int = 12,
    seed: int = 0,
) -> None:
    """Write grey frames three hours apart, of storms that grow and then weaken."""
    simulated_folder(folder)
    rng = np.random.default_rng(seed)
    life = np.sin(np.linspace(0, 0.75 * np.pi, frames_per_storm)) ** 2
    for subfolder, prefix, count in (("train", "training", storms), ("test", "test", test_storms)):
        if not count:
            continue
        (folder / subfolder).mkdir(parents=True, exist_ok=True)
        rows = []
        for number in range(count):
            storm = f"{subfolder[:2]}{number}"
            peak, size = rng.uniform(70, 150), rng.uniform(0.85, 1.15)
            for step, knots in enumerate(25 + (peak - 25) * life):
                image = f"{storm}_{step:03}"
                clouds = simulate_clouds(knots, (GREY_SIDE, GREY_SIDE), rng, size=size)
                draw_grey(clouds).save(folder / subfolder / f"{image}.jpg", quality=_JPEG_QUALITY)
                rows.append((image, storm, step * 3 * 3600, 1, round(knots)))
        *columns, winds = zip(*rows, strict=True)
        header = ["Image ID", "Storm ID", "Relative Time", "Ocean"]
        _write_csv(folder / f"{prefix}_set_features.csv", header, *columns)
        _write_csv(
            folder / f"{prefix}_set_labels.csv", ["Image ID", "Wind Speed"], columns[0], winds
        )


def write_probe(listing: Path, colour: bool) -> None:
    """Write a tropical storm's frame and a hurricane's, and a table of both for either layout."""
    rng, names = np.random.default_rng(0), []
    for hour, knots in enumerate((45, 125)):
        names.append(f"probe_{200007010000 + 100 * hour}.jpg")
        clouds = simulate_clouds(knots, MCIDAS_SCENE if colour else (GREY_SIDE, GREY_SIDE), rng)
        frame = draw_mcidas(clouds, "SIMULATED") if colour else draw_grey(clouds)
        frame.save(listing.with_name(names[-1]), quality=_JPEG_QUALITY)
    header = ["Filename", "image_id", "storm_id", "relative_time"]
    _write_csv(listing, header, names, names, ["probe"] * 2, [0, 3600])


def _write_csv(path: Path, header: Sequence[str], *columns: Iterable[object]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *zip(*columns, strict=True)])
