"""Ten million shuffled radar plots, from the CSV to the feature table.

python -m benchmarks.speed_plots [PLOTS]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
from pyarrow import csv

from benchmarks.harness import Run, command, show

PLOTS, PLOTS_PER_TRACK, DAYS = 10_000_000, 50, 60


def write_plots(path: Path, plots: int) -> None:
    """Straight flights with noise, a tenth of them labelled, and each id used twice."""
    random, tracks = np.random.default_rng(7), plots // PLOTS_PER_TRACK
    track, scan = np.divmod(random.permutation(tracks * PLOTS_PER_TRACK), PLOTS_PER_TRACK)

    def flown(start: float, spread: float, step: float, digits: int) -> np.ndarray:
        first, rate = random.normal(start, spread, tracks), random.normal(0, step, tracks)
        return np.asarray(random.normal(first[track] + rate[track] * scan, step / 5).round(digits))

    starts = np.sort(random.integers(DAYS * 86_400_000, size=tracks)) + 1_693_526_400_000
    labels = pa.array(["Gulls", "Ducks", "Geese"]).take(pa.array(track % 3, mask=track % 10 > 0))
    table = {
        "track": 500_000_000 + track % (tracks // 2),
        "time": (starts[track] + 1020 * scan).astype("datetime64[ms]"),
        "lon": flown(6.8, 0.02, 2e-4, 6),
        "lat": flown(53.45, 0.01, 1e-4, 6),
        "altitude": flown(150, 40, 0.5, 1),
        "rcs": flown(-25, 4, 0.1, 2),
        "label": labels,
    }
    csv.write_csv(pa.table(table), path, csv.WriteOptions(quoting_style="none"))


def to_features(folder: Path, plots: int = PLOTS) -> None:
    """Beside a whole process that only reads the file."""
    run = Run(folder, {"layout": "plots", "data": "."})
    write_plots(folder / "train.csv", plots)
    floor = command(folder, "python", "-c", "import pandas; pandas.read_csv('train.csv')")
    took = run.skyfold("results/task/features/train.parquet")
    show(f"default features of {plots:,} plots", took, "pandas.read_csv", floor)
    show("processor time of all jobs", sum(run.costs("cpu_seconds")))
    show("peak of any job", max(run.costs("peak_mb")), unit="MB")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        to_features(Path(scratch), *map(int, sys.argv[1:]))
