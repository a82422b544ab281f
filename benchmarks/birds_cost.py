"""CPU time of `default` on the real birds, against `published` timed on one fold and seed.

python -m benchmarks.birds_cost
"""

import resource
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import BIRDS, REAL_DATA, Run

SEEDS = 5


def main(folder: Path) -> None:
    default = Run(folder / "default", BIRDS)
    default.skyfold("ensemble")
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    ours = usage.ru_utime + usage.ru_stime
    fits = 1 + sum(scheme["folds"] for scheme in default.metrics["schemes"].values())

    weather = {"knmi": str(REAL_DATA / "weather" / "knmi_277_hourly.txt")}
    published = Run(folder / "published", {**BIRDS, "recipe": "published", "weather": weather})
    models = {"_gate": 1, "lightgbm": SEEDS, "catboost": SEEDS, "xgboost": SEEDS}
    first_fits = (f"results/task/oof/{name}/seed0-part0/predictions.npz" for name in models)
    published.skyfold(*first_fits, "--set", "job_seconds=0")
    one_fit = {name: sum(published.costs("cpu_seconds", f"oof/{name}")) for name in models}
    theirs = fits * sum(one_fit[name] * seeds for name, seeds in models.items())
    print("published, CPU s of one fold and seed:", {k: round(v) for k, v in one_fit.items()})
    print(f"published, times {fits} fits and {SEEDS} seeds: {theirs:.0f} CPU s")
    print(f"default, whole run: {ours:.0f} CPU s, 1/{theirs / ours:.0f} of that")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
