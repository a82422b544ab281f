"""Radar tracks, from the raw CSV to the feature table."""

from pathlib import Path

from benchmarks.harness import Run, command, seconds, show
from benchmarks.radar_baseline import features_per_row
from skyfold.demo.tracks import write_tracks

TRACKS, BASELINE_TRACKS = 200_000, 2000
TABLE = "results/task/features/train.parquet"
FLOOR = "import pandas; pandas.read_csv('data/train.csv')"


def to_features(folder: Path) -> None:
    write_tracks(folder / "few", train=BASELINE_TRACKS, test=0, seed=7)
    per_row = seconds(lambda: features_per_row(folder / "few" / "train.csv")) / BASELINE_TRACKS
    write_tracks(folder / "data", train=TRACKS, test=0, days=60, seed=7)
    reading = command(folder, "python", "-c", FLOOR, rounds=2)
    for recipe in ("published", "default"):
        run = Run(folder / recipe, {"layout": "aicup", "data": "../data", "recipe": recipe})
        took = run.skyfold(TABLE)
        show(
            f"{recipe} features of {TRACKS:,} tracks", took, "a process of pandas.read_csv", reading
        )
        show("the same", took, "per-row baseline, scaled up", per_row * TRACKS)


def million(folder: Path) -> None:
    write_tracks(folder / "data", train=1_000_000, test=0, days=300, seed=7)
    run = Run(folder, {"layout": "aicup", "data": "data"})
    show("default features of a million tracks", run.skyfold("features"))
    show("peak of any job", max(run.costs("peak_mb")), unit="MB")
