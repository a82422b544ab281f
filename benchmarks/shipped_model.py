"""The model `cyclone` on satellites that it never saw: python -m benchmarks.shipped_model"""

import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import skyfold
from benchmarks.harness import REAL_DATA
from skyfold.cyclone.tracks import read_storm_tracks

TRACKS = REAL_DATA / "best-track"
HURDAT = TRACKS / "hurdat2_nasa_storms_and_patricia.txt"
PATRICIA = sorted((REAL_DATA / "hursat" / "patricia").iterdir())


def rms(values: pd.Series) -> str:
    return f"{np.sqrt((values**2).mean()):.1f} kt"


def estimated(model: skyfold.Model, files: list[Path], track: Path) -> pd.DataFrame:
    """By time, with the track's wind as `truth`."""
    found = model.predict(*files, track=track).dropna(subset="wind_speed")
    storm = next(each for each in read_storm_tracks(track) if each.is_called(found["storm"][0]))
    truth = storm.interpolated(found["time"].map(pd.Timestamp.timestamp))
    return found.assign(truth=truth).dropna(subset="truth").set_index("time")


def describe(name: str, found: pd.DataFrame) -> None:
    errors = found["wind_speed"] - found["truth"]
    covered = found["truth"].between(found["lower"], found["upper"]).mean()
    print(
        f"{name}: {len(found)} images, {rms(errors)}, bias {errors.mean():+.1f}, {covered:.0%} in"
    )


def patricia(model: skyfold.Model) -> None:
    east, west = ([f for f in PATRICIA if f"GOE-{number}" in f.name] for number in (13, 15))
    describe("Patricia, GOES-13", first := estimated(model, east, HURDAT))
    describe("Patricia, both satellites", both := estimated(model, PATRICIA, HURDAT))
    adt = pd.read_csv(TRACKS / "adt.csv").query("storm == 'EP202015'")
    adt = adt.set_index(pd.to_datetime(adt["time"], utc=True).dt.as_unit(first.index.unit))["wind"]
    theirs = adt.reindex(first.index, method="nearest", tolerance="30min").dropna()
    truth, ours = first["truth"][theirs.index], first["wind_speed"][theirs.index]
    print(f"  at ADT's {len(theirs)} times: {rms(ours - truth)}; ADT {rms(theirs - truth)}")
    apart = both["wind_speed"].groupby("time").diff().dropna()
    alone = estimated(model, [f for f in east if ".10.23." not in f.name] + west, HURDAT)
    swapped = (alone["wind_speed"] - first["wind_speed"])[apart.index]
    print(f"  satellites differ by {rms(apart)} in one call, {rms(swapped)} in a call each")


def speed(model: skyfold.Model, copies: int = 10) -> None:
    with TemporaryDirectory() as folder:
        for number in range(copies):
            for file in PATRICIA:
                shutil.copyfile(file, Path(folder, f"{number}-{file.name}"))
        start = time.process_time()
        count = len(model.predict(folder))
        print(
            f"A HURSAT file to its estimate: {(time.process_time() - start) / count * 1e3:.1f} ms"
        )


if __name__ == "__main__":
    shipped, typhoons = skyfold.Model("cyclone"), REAL_DATA / "digital-typhoon"
    patricia(shipped)
    michael = [*(REAL_DATA / "geostationary").glob("*_s2018*")]
    describe("Michael", estimated(shipped, michael, TRACKS / "bal142018.dat"))
    describe("Typhoon 200717", estimated(shipped, [typhoons / "200717"], typhoons / "track.csv"))
    speed(shipped)
