"""The `default` recipe on real storms that are damaged, off centre, coarse or cut at their peak.

    python -m benchmarks.accuracy_storms [FOLDER]

Each storm is estimated by the fits and the ensemble of the fold that held it out. Altered frames
are saved as JPEG files and read as any other. FOLDER keeps the workflow's features between runs.
"""

import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import pandas as pd
from PIL import Image

from benchmarks.harness import REAL_DATA, Run
from skyfold.context import Context
from skyfold.cyclone.frames import GREY_SIDE, Camera
from skyfold.cyclone.grid import KM_PER_DEGREE, km_per_degree_east
from skyfold.cyclone.history import history_features
from skyfold.cyclone.kelvin import kelvin_map
from skyfold.cyclone.planes import Plane
from skyfold.cyclone.problems import problem_of
from skyfold.cyclone.structure import structure_features
from skyfold.learn.arrays import Array, State
from skyfold.learn.crossfit import cross_fit
from skyfold.learn.stacking import HeldOut, RowContext, apply_ensemble, fit_calibrators
from skyfold.learn.training import TrainingData, train
from skyfold.model.feature_tables import read_places, read_sets

HOUR = 3600
HURRICANE_KNOTS, STRONG_KNOTS, MAJOR_KNOTS = 64, 95, 96
PIXEL_KM = np.array([km_per_degree_east(None), KM_PER_DEGREE]) * 10 / GREY_SIDE
MIDDLE = GREY_SIDE // 2

Change = Callable[[Plane, np.random.Generator], Plane]


def black_line(grey: Plane, random: np.random.Generator) -> Plane:
    """One to three rows, through the warmest spot near the middle."""
    near = slice(MIDDLE - 12, MIDDLE + 13)
    eye = near.start + cv2.minMaxLoc(cv2.blur(grey[near, near], (3, 3)))[2][1]
    width = int(random.integers(1, 4))
    grey[eye - width // 2 :][:width] = 0
    return grey


def white_wedge(grey: Plane, random: np.random.Generator) -> Plane:
    """Of 30° to 180°, pointing at the middle from 40 to 130 pixels away."""
    turn, half = random.uniform(0, 2 * np.pi), np.radians(random.uniform(15, 90))
    y, x = np.ogrid[-MIDDLE:MIDDLE, -MIDDLE:MIDDLE]
    from_tip = (x + 1j * y) * np.exp(-1j * turn) - random.uniform(40, 130)
    grey[np.abs(np.angle(from_tip)) < half] = 255
    return grey


def shifted(pixels: float | Array) -> Change:
    """In a random direction. A reflection stands in for the cloud beyond the edge."""

    def change(grey: Plane, random: np.random.Generator) -> Plane:
        turn = random.uniform(0, 2 * np.pi)
        x, y = (pixels * np.array([np.cos(turn), np.sin(turn)])).round().astype(int)
        padded = np.pad(grey, max(abs(x), abs(y)), "reflect")
        margin = (len(padded) - GREY_SIDE) // 2
        return padded[margin + y :, margin + x :][:GREY_SIDE, :GREY_SIDE]

    return change


def coarsened(grey: Plane, _: np.random.Generator) -> Plane:
    side = round(GREY_SIDE * PIXEL_KM[1] / 8)
    return np.asarray(cv2.resize(grey, (side, side), interpolation=cv2.INTER_AREA), np.uint8)


DAMAGE: dict[str, Change] = {
    "only saved again": lambda grey, _: grey,
    "black line through the eye": black_line,
    "white wedge": white_wedge,
    "mirrored north to south": lambda grey, _: grey[::-1],
    "mirrored east to west": lambda grey, _: grey[:, ::-1],
    "shifted by 30 pixels": shifted(30),
}


class Storms:
    """The training frames, and each fold's fits and ensemble. All is indexed by the frames' ids."""

    def __init__(self, folder: Path) -> None:
        run = Run(folder, {"layout": "nasa", "data": str(REAL_DATA / "nasa")})
        run.skyfold("folds", "results/task/feature_sets/train/structure.parquet")
        task, sets = run.checked(), run.results / "feature_sets" / "train"
        self.scratch, self.options = folder / "frame.jpg", task.recipe.options(task.ensemble.sets)
        self.clean = read_sets([sets / "structure.parquet"])
        folds = pd.read_parquet(run.results / "folds.parquet")[["id", "y", "storm_fold"]]
        self.rows = read_places(sets / "place.parquet").merge(folds).set_index("id", drop=False)
        self.rows.index.name = None

        specs, y = task.recipe.specs(blended_only=True), self.rows["y"].to_numpy()
        usual, lone = (self._table(self.clean, self.rows, alone) for alone in (False, True))
        data, fold_of = TrainingData(usual, y, [], lone), self.rows["storm_fold"].to_numpy()
        self.members = [
            [train(spec, data.take(fold_of != fold), seed=0) for spec in specs]
            for fold in np.unique(fold_of)
        ]
        outputs = self._outputs(usual, fold_of), self._outputs(lone, fold_of)
        settings = task.ensemble.blending() | {"members": list(range(len(specs)))}
        self.ensembles: list[State] = []
        for fold in np.unique(fold_of):
            seen = fold_of != fold
            others = np.unique(fold_of[seen], return_inverse=True)[1]
            held_out = HeldOut(outputs[0][:, seen], outputs[1][:, seen], y[seen], others, "rmse")
            calibrators = fit_calibrators("none", held_out)
            context = _context(self.rows).take(seen)
            self.ensembles.append(cross_fit(held_out, calibrators, settings, context)[0])

    def measure(self, rows: pd.DataFrame, change: Change, by: str = "id") -> pd.DataFrame:
        """The features of altered frames, less those refused. `by` names what seeds a change."""
        found = {}
        for name, seed in rows[by].items():
            grey = np.array(Image.open(REAL_DATA / "nasa" / "train" / f"{name}.jpg").convert("L"))
            altered = change(grey, np.random.default_rng(zlib.crc32(seed.encode())))
            Image.fromarray(altered).save(self.scratch, quality=95)
            counts = kelvin_map(self.scratch, Camera(colour=False))
            if not problem_of(counts):
                found[name] = structure_features(counts, **self.options.get("structure", {}))
        return pd.DataFrame.from_dict(found, "index", np.float32)

    def estimate(
        self, features: pd.DataFrame, rows: pd.DataFrame | None = None, alone: bool = False
    ) -> pd.Series:
        """History and youth come from these frames only."""
        rows = (self.rows if rows is None else rows).loc[features.index]
        fold_of, estimates = rows["storm_fold"].to_numpy(), pd.Series(np.nan, rows.index)
        outputs = self._outputs(self._table(features, rows, alone), fold_of)
        for fold in np.unique(fold_of):
            at = fold_of == fold
            context = None if alone else _context(rows).take(at)
            estimates[at] = apply_ensemble(self.ensembles[fold], outputs[:, at], context)[:, 0]
        return estimates

    def rmse(self, estimates: pd.Series) -> float:
        return float(np.sqrt(np.mean((estimates - self.rows["y"][estimates.index]) ** 2)))

    def _table(self, features: pd.DataFrame, rows: pd.DataFrame, alone: bool) -> pd.DataFrame:
        context = Context(features.reset_index(drop=True), rows.reset_index(drop=True), None, alone)
        history = history_features(context, **self.options.get("history", {}))
        return pd.concat([features, history.set_axis(features.index)], axis=1)

    def _outputs(self, table: pd.DataFrame, fold_of: Array) -> Array:
        outputs = np.empty((len(self.members[0]), len(table), 1))
        for fold in np.unique(fold_of):
            at = fold_of == fold
            outputs[:, at] = [member.predict(table[at]) for member in self.members[fold]]
        return outputs


def _context(rows: pd.DataFrame) -> RowContext:
    return RowContext(rows.drop(columns="y").reset_index(drop=True), series="storm")


def damaged(storms: Storms, lone: pd.Series) -> None:
    strong = storms.rows[storms.rows["y"] >= STRONG_KNOTS]
    print(f"Move of a lone estimate, {len(strong)} frames of {STRONG_KNOTS} kt and more (target 5)")
    for name, change in DAMAGE.items():
        found = storms.estimate(storms.measure(strong, change), alone=True)
        move = found - lone[found.index]
        print(
            f"  {name}: {move.abs().mean():.2f} kt (signed {move.mean():+.2f}, "
            f"largest {move.abs().max():.0f}); {len(strong) - len(found)} refused"
        )


def off_centre(storms: Storms, clean: pd.Series) -> dict[str, pd.Series]:
    print(f"RMSE by storm (target: at most 0.5 more)\n  clean: {storms.rmse(clean):.2f} kt")
    estimates = {}
    for by, unit in (("id", "frame"), ("storm", "storm")):
        name = f"50 km off, one direction a {unit}"
        found = storms.estimate(storms.measure(storms.rows, shifted(50 / PIXEL_KM), by))
        rise = storms.rmse(found) - storms.rmse(clean[found.index])
        refused = len(clean) - len(found)
        print(f"  {name}: {storms.rmse(found):.2f} kt ({rise:+.2f}); {refused} refused")
        estimates[name] = found
    return estimates


def coarse(storms: Storms, clean: pd.Series) -> None:
    rows = storms.rows.sort_values("time")
    few = rows.groupby(["storm", (rows["time"] + HOUR / 4) // (3 * HOUR)]).head(1)
    found = storms.estimate(storms.measure(few, coarsened))
    thinned = storms.estimate(storms.clean.loc[found.index])
    print(f"RMSE of {len(found)} frames, {len(few) - len(found)} refused (target: at most 1 more)")
    print(f"  clean: {storms.rmse(clean[found.index]):.2f} kt")
    print(f"  three-hourly: {storms.rmse(thinned):.2f} kt")
    print(f"  three-hourly at 8 km: {storms.rmse(found):.2f} kt")


def from_peak(storms: Storms, lone: pd.Series) -> None:
    rows = storms.rows.sort_values("time")
    peak = rows.groupby("storm")["y"].transform("max")
    start = rows["time"].where(rows["y"] == peak).groupby(rows["storm"]).transform("min")
    age = rows["time"] - start
    rows = rows.assign(time=age, age=age, peak=peak)[(age >= 0) & (peak >= HURRICANE_KNOTS)]
    found = storms.estimate(storms.clean.loc[rows.index], rows)
    print("RMSE of hurricanes whose table starts at their peak (target: no worse than lone)")
    groups = {
        "all": rows,
        f"peak under {MAJOR_KNOTS} kt": rows[rows["peak"] < MAJOR_KNOTS],
        f"peak from {MAJOR_KNOTS} kt": rows[rows["peak"] >= MAJOR_KNOTS],
    }
    for name, group in groups.items():
        for hours in (24, 48):
            at = group.index[group["age"] < hours * HOUR]
            print(
                f"  {name}, {group['storm'].nunique()} storms, first {hours} hours: "
                f"{storms.rmse(found[at]):.2f} kt; lone {storms.rmse(lone[at]):.2f} kt"
            )


def against_adt(storms: Storms, estimates: dict[str, pd.Series]) -> None:
    """A frame is paired with ADT's nearest estimate within 20 minutes."""
    names = pd.read_csv(REAL_DATA / "best-track" / "nasa_storms.csv", parse_dates=["start"])
    adt = pd.read_csv(REAL_DATA / "best-track" / "adt.csv", parse_dates=["time"])
    frames = storms.rows.rename(columns={"storm": "storm_id"}).merge(names)
    frames["time"] = frames["start"] + pd.to_timedelta(frames["time"], "s")
    sides = (each.astype({"time": "datetime64[s]"}).sort_values("time") for each in (frames, adt))
    pairs = pd.merge_asof(
        *sides, on="time", by="storm", direction="nearest", tolerance=pd.Timedelta(minutes=20)
    ).dropna(subset="wind")
    theirs = pairs.set_index("id")["wind"]
    print(f"RMSE against ADT, on {len(pairs):,} frames of {pairs['storm'].nunique()} storms")
    for name, found in estimates.items():
        at = theirs.index.intersection(found.index)
        print(f"  {name}: {storms.rmse(found[at]):.2f} kt; ADT {storms.rmse(theirs[at]):.2f} kt")


def main(folder: Path) -> None:
    storms = Storms(folder)
    clean, lone = storms.estimate(storms.clean), storms.estimate(storms.clean, alone=True)
    damaged(storms, lone)
    moved = off_centre(storms, clean)
    coarse(storms, clean)
    from_peak(storms, lone)
    against_adt(storms, {"clean": clean, **moved})


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
