"""Simulated bird-radar tracks, written in the `aicup` layout."""

import struct
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from skyfold.demo.marker import simulated_folder
from skyfold.radar.earth import METRES_PER_DEGREE, length, metres_per_degree_east
from skyfold.radar.segments import Floats, Segments, offsets_of

SITE = (6.80, 53.45)
FIRST_DAY = np.datetime64("2023-09-05T07:00:00")
DAYS_APART = 11
WATCH_SECONDS = 6 * 3600
SCAN_SECONDS = 1.02
TRACKS_PER_BATCH = 5_000

# Typical values: share of sightings, tracks per sighting, airspeed (m/s), altitude (m),
# RCS and its flicker (dB), turning (radians per scan), and points per track.
CLASSES = pd.DataFrame.from_dict(
    {
        "Clutter": ("Turbine", 0.07, 1.2, 19, 80, -14, 6.0, 0.25, 14),
        "Cormorants": ("Great Cormorant", 0.06, 1.3, 16, 25, -24, 6.0, 0.04, 58),
        "Pigeons": ("Wood Pigeon", 0.04, 3.0, 19, 35, -26, 5.0, 0.05, 21),
        "Ducks": ("Mallard", 0.05, 1.8, 20, 15, -25, 6.0, 0.06, 30),
        "Geese": ("Greylag Goose", 0.04, 2.5, 18, 55, -20, 5.5, 0.03, 55),
        "Gulls": ("Herring Gull", 0.44, 1.8, 14, 35, -28, 5.0, 0.13, 54),
        "Birds of Prey": ("Kestrel", 0.08, 1.1, 11, 28, -30, 4.5, 0.28, 53),
        "Waders": ("Dunlin", 0.06, 2.0, 16, 40, -26, 5.3, 0.08, 35),
        "Songbirds": ("Starling", 0.16, 2.2, 15, 16, -30, 5.0, 0.07, 24),
    },
    orient="index",
    columns=["species", "share", "flock", "airspeed", "alt", "rcs", "flicker", "turning", "points"],
)
OBSERVER_COLUMNS = [
    "observation_id",
    "primary_observation_id",
    "observer_position",
    "observer_comment",
    "n_birds_observed",
    "bird_group",
    "bird_species",
]


def write_tracks(
    folder: Path, *, train: int = 900, test: int = 300, days: int = 6, seed: int = 0
) -> None:
    """Write `train.csv` over `days` days, and `test.csv` with its sample submission on others."""
    simulated_folder(folder)
    _write(folder / "train.csv", _batches(range(train), range(days), seed))
    if test:
        ids, later_days = range(train, train + test), range(days, days + max(days // 3, 1))
        batches = _batches(ids, later_days, seed)
        _write(folder / "test.csv", (batch.drop(columns=OBSERVER_COLUMNS) for batch in batches))
        sample = pd.DataFrame(0.0, pd.Index(ids, name="track_id"), CLASSES.index)
        sample.to_csv(folder / "sample_submission.csv")


def _write(path: Path, batches: Iterator[pd.DataFrame]) -> None:
    # Joining cells is several times faster than `to_csv`, which scans each one for quoting.
    with path.open("w", newline="") as file:
        for number, batch in enumerate(batches):
            if number == 0:
                file.write(",".join(batch.columns) + "\n")
            cells = (map(str, column.tolist()) for _, column in batch.items())
            file.writelines(",".join(row) + "\n" for row in zip(*cells, strict=True))


def _batches(ids: range, days: range, seed: int) -> Iterator[pd.DataFrame]:
    bounds = np.linspace(ids.start, ids.stop, len(days) + 1).astype(int)
    for day, (first, stop) in zip(days, pairwise(bounds), strict=True):
        for start in range(first, stop, TRACKS_PER_BATCH):
            rng = np.random.default_rng([seed, day, start])
            count = min(TRACKS_PER_BATCH, stop - start)
            birds = _birds(count, np.random.default_rng([seed, day]), rng)
            yield _records(birds, *_fly(birds, rng), day=day, first_id=start)


def _birds(count: int, day_rng: np.random.Generator, rng: np.random.Generator) -> pd.DataFrame:
    """The traits of `count` birds: those of their class, varied by day, sighting and bird."""
    shares = CLASSES["share"].to_numpy() * day_rng.lognormal(0, 0.5, len(CLASSES))
    wind_east, wind_north, rcs_drift = day_rng.normal(0, [3, 3, 1])
    kinds = rng.choice(len(CLASSES), count, p=shares / shares.sum())
    kinds[: len(CLASSES)] = rng.permutation(len(CLASSES))[:count]  # even a small day has them all
    sizes = rng.geometric(1 / CLASSES["flock"].to_numpy()[kinds])
    sighting = np.repeat(np.arange(count), sizes)[:count]
    birds = CLASSES.iloc[kinds[sighting]].reset_index(names="group")

    def noise(between: float, within: float) -> Floats:
        return rng.normal(0, between, count)[sighting] + rng.normal(0, within, count)

    return birds.assign(
        sighting=sighting,
        flock=sizes[sighting],
        start=rng.uniform(0, WATCH_SECONDS, count)[sighting] + noise(0, 8),
        east=noise(400, 40),
        north=noise(400, 40),
        heading=noise(10, 0.15),
        wind_east=wind_east,
        wind_north=wind_north,
        airspeed=birds["airspeed"] * np.exp(noise(0.09, 0.08)),
        alt=birds["alt"] * np.exp(noise(0.45, 0.2)),
        rcs=birds["rcs"] + rcs_drift + noise(1.5, 1.8),
        flicker=birds["flicker"] * np.exp(noise(0.06, 0.08)),
        turning=birds["turning"] * np.exp(noise(0.35, 0.3)),
        points=(birds["points"] * np.exp(noise(0.4, 0.55))).clip(8, 500).astype(int),
    )


def _fly(birds: pd.DataFrame, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """The seconds of all points, and their longitude, latitude, altitude and RCS."""
    points = Segments(birds["points"].to_numpy())
    count = int(points.counts.sum())

    def trait(name: str) -> Floats:
        return points.spread(birds[name].to_numpy())

    def walk(increments: Floats) -> Floats:
        total = np.cumsum(increments)
        return total - points.spread(points.first(total))

    def noise(scale: float | Floats) -> Floats:
        return rng.standard_normal(count) * scale

    gap = SCAN_SECONDS * rng.geometric(0.88, count) + noise(0.002)
    heading = trait("heading") + walk(noise(trait("turning") * np.sqrt(gap)))
    east = trait("east") + walk(gap * (trait("airspeed") * np.sin(heading) + trait("wind_east")))
    north = trait("north") + walk(gap * (trait("airspeed") * np.cos(heading) + trait("wind_north")))
    alt = np.abs(trait("alt") + walk(noise(0.5 + 4 * trait("turning"))) + noise(1.5))
    rcs = trait("rcs") + noise(trait("flicker")) + 2 * np.log10(length(east, north) / 500 + 0.1)
    lat = SITE[1] + (north + noise(1.5)) / METRES_PER_DEGREE
    lon = SITE[0] + (east + noise(1.5)) / metres_per_degree_east(lat)
    return walk(gap).round(5), np.column_stack([lon, lat, alt.round(3), rcs.round(1)])


def _records(
    birds: pd.DataFrame, seconds: Floats, coordinates: Floats, *, day: int, first_id: int
) -> pd.DataFrame:
    points = Segments(birds["points"].to_numpy())
    offsets = offsets_of(points.counts)
    _, _, alt, rcs = coordinates.T
    start = FIRST_DAY + (day * DAYS_APART * 86_400 + birds["start"].to_numpy()).astype("m8[s]")
    lines = (
        struct.pack("<BIII", 1, 0xE0000002, 4326, len(line)) + line.astype("<f8").tobytes()
        for line in np.split(coordinates, offsets[1:-1])
    )
    times = pa.ListArray.from_arrays(offsets, pa.array(seconds).cast(pa.string()))
    sizes = np.array(["Small bird", "Medium bird", "Large bird", "Flock"])
    return pd.DataFrame(
        {
            "track_id": first_id + birds.index,
            "timestamp_start_radar_utc": start,
            "timestamp_end_radar_utc": start + points.last(seconds).astype("m8[s]"),
            "trajectory": [line.hex().upper() for line in lines],
            "trajectory_time": [f'"[{text}]"' for text in pc.binary_join(times, ", ").to_pylist()],
            "radar_bird_size": sizes[np.digitize(points.mean(rcs), [-26.5, -25, -21])],
            "airspeed": birds["airspeed"].round(4),
            "min_z": points.min(alt),
            "max_z": points.max(alt),
            "observation_id": first_id + birds.index,
            "primary_observation_id": first_id + birds["sighting"],
            "observer_position": struct.pack("<BII3d", 1, 0xA0000001, 4326, *SITE, 2).hex().upper(),
            "observer_comment": "simulated",
            "n_birds_observed": birds["flock"],
            "bird_group": birds["group"],
            "bird_species": birds["species"],
        }
    )
