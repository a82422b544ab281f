"""The two embeddings beside engineered features, as tables of variants.

python -m benchmarks.nets_embeddings FOLDER
"""

import sys
from pathlib import Path

import pandas as pd

from benchmarks.harness import REAL_DATA, Run

EVERY = 8


def thinned_storms(folder):
    """Every eighth training frame of the real storms, and no test set."""
    (folder / "train").mkdir(parents=True, exist_ok=True)
    for name in ("training_set_features.csv", "training_set_labels.csv"):
        table = pd.read_csv(REAL_DATA / "nasa" / name).sort_values("Image ID")[::EVERY]
        table.to_csv(folder / name, index=False)
    for name in table["Image ID"] + ".jpg":
        (folder / "train" / name).write_bytes((REAL_DATA / "nasa" / "train" / name).read_bytes())
    return str(folder)


def compare(folder, task, **variants):
    run = Run(folder, {**task, "variants": variants})
    run.skyfold("ensemble")
    print(pd.read_csv(run.results / "variants.csv").round(3).to_string(index=False))
    print(f"measuring took {sum(run.costs('cpu_seconds', 'shards')):.0f} CPU s")


def main(folder):
    ridge = {"use": ["ridge"], "models": {"ridge": {"penalty": 1000}}, "schemes": ["storm"]}
    storms = {"layout": "nasa", "data": thinned_storms(folder / "data"), "features": ["resnet18"]}
    compare(
        folder / "storms",
        storms | ridge | {"youth": None},  # which would use each frame's age
        penalty_by_leave_one_out={"models": {"ridge": {"penalty": None}}},
        structure={"features": ["structure"]},
        dvorak={"features": ["dvorak"], "models": {"ridge": {"penalty": None}}},
        constant={"use": ["constant"]},
    )
    tracks = {"layout": "aicup", "simulate": True, "features": ["flight"], "use": ["ridge"]}
    compare(
        folder / "tracks",
        tracks | {"folds": 3, "schemes": ["day"]},
        track_cnn={"features": ["track_cnn"]},
        both={"features": ["flight", "track_cnn"]},
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
