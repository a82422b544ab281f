"""Rebuild the shipped model `cyclone`: python tools/build_cyclone_model.py DATA [WORK]

DATA holds `nasa/` and `best-track/`. WORK keeps the run, whose report has the held-out scores.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import yaml

from skyfold.cyclone.tracks import read_storm_tracks
from skyfold.files import read_json, write_json
from skyfold.model.folder import EARLIER, INFO
from skyfold.paths import SHIPPED

WIDER = 1.25
"""Coarse, three-hourly copies alone err 12% more, and other satellites and basins add to that."""
POOLED = {"pool": 6}
TASK = {"layout": "nasa", "data": "data", "models": {"kernel": POOLED, "kernel_ranks": POOLED}}


def write_training_set(data: Path, folder: Path) -> None:
    """All storms in one table, with their best-track latitudes."""
    frames, labels = (
        pd.concat(pd.read_csv(data / "nasa" / f"{s}_set_{table}.csv") for s in ("training", "test"))
        for table in ("features", "labels")
    )
    frames = frames.reset_index(drop=True)
    tracks = read_storm_tracks(data / "best-track" / "hurdat2_nasa_storms_and_patricia.txt")
    for storm in pd.read_csv(data / "best-track" / "nasa_storms.csv").to_dict("records"):
        track = next(each for each in tracks if each.is_called(storm["storm"]))
        own = frames["Storm ID"] == storm["storm_id"]
        times = pd.Timestamp(storm["start"]).timestamp() + frames["Relative Time"][own]
        frames.loc[own, "lat"] = track.position(times)[0].round(2)
    folder.mkdir(parents=True, exist_ok=True)
    frames.to_csv(folder / "training_set_features.csv", index=False)
    labels.to_csv(folder / "training_set_labels.csv", index=False)
    if not (folder / "frames").exists():
        (folder / "frames").symlink_to(data.resolve() / "nasa")


def ship(model: Path, target: Path) -> None:
    """Copy a model without the features of its training frames."""
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(model, target, ignore=shutil.ignore_patterns(".*", EARLIER))
    info = read_json(target / INFO)
    info["description"]["layout"] = "satellite"
    interval = info["ensemble"]["interval"]
    for part in (interval, interval["young"], info["ensemble"]["lone_interval"]):
        part["reaches"] = [WIDER * reach for reach in part["reaches"]]
    write_json(target / INFO, info, indent=None)


def main(data: Path, work: Path) -> None:
    """Train in `work`, and replace the model in the package."""
    write_training_set(data, work / "data")
    (work / "config.yaml").write_text(yaml.safe_dump({"tasks": {"cyclone": TASK}}))
    command = [Path(sys.executable).with_name("skyfold"), "run", "--configfile", "config.yaml"]
    subprocess.run(command, cwd=work, check=True)
    ship(work / "results" / "cyclone" / "model", SHIPPED["cyclone"])


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(sys.argv[2] if sys.argv[2:] else scratch))
