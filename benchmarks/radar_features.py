"""CPU seconds of each step from a CSV of simulated tracks to features, in one process.

Run from the project's root: python -m benchmarks.radar_features [TRACKS]
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.radar_baseline import features_per_row
from skyfold import radar
from skyfold.context import Context
from skyfold.demo.tracks import SITE, write_tracks

BASELINE_TRACKS = 1000


@contextmanager
def timed(step: str, tracks: int) -> Iterator[None]:
    start = time.process_time()
    yield
    seconds = time.process_time() - start
    print(f"{step:<24}{seconds:8.2f} s{1e6 * seconds / tracks:10.1f} µs per track")


def main(count: int, folder: Path) -> None:
    write_tracks(folder, train=BASELINE_TRACKS, test=0)
    with timed("per-row baseline", BASELINE_TRACKS):
        features_per_row(folder / "train.csv")

    write_tracks(folder, train=count, test=0)
    with timed("pandas.read_csv", count):
        raw = pd.read_csv(folder / "train.csv")
    raw["id"] = raw["track_id"].astype("str")
    for end in ("start", "end"):
        raw[end] = raw[f"timestamp_{end}_radar_utc"].astype("datetime64[s]").astype("int64")

    with timed("decode", count):
        tracks = radar.decode_tracks(raw)
    with timed("base and trajectory", count):
        radar.base_features(tracks).join(radar.trajectory_features(tracks))
    with timed("signature", count):
        radar.signature_features(tracks)
    with timed("flight", count):
        flight = radar.flight_features(tracks, SITE)
    rows = tracks.rows()
    with timed("flock", count):
        radar.flock_features(Context(flight, rows))
    with timed("consensus", count):
        radar.flock_consensus(np.full((count, 9), 1 / 9), rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if sys.argv[1:] else 25_000, Path(scratch))
