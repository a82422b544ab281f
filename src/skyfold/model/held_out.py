"""Collecting the fits' out-of-fold predictions for a recipe, and blending them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd

from skyfold.config.feature_sets import CONSENSUS
from skyfold.learn.arrays import Array, State
from skyfold.learn.crossfit import cross_fit
from skyfold.learn.spec import FIRST_STAGE
from skyfold.learn.stacking import HeldOut, RowContext, fit_calibrators
from skyfold.model.routing import gated_predictions


@dataclass(frozen=True)
class Fits:
    """The fits behind one recipe."""

    batches: dict[str, list[list[str]]]
    """For each model and seed, its folders under `oof/`. The last also has the fit on all rows."""
    roles: dict[str, str]
    gates: dict[str, str]
    threshold: float | None
    schemes: list[str]
    layout: str
    classes: list[str]

    def held_out(self, rows: pd.DataFrame, files: Iterable[Path]) -> dict[str, HeldOut]:
        """Each scheme's predictions, from the batches' files and the table of folds."""
        found = by_batch(files)
        seeds = {
            name: [[found[batch] for batch in batches] for batches in each]
            for name, each in self.batches.items()
        }
        return {scheme: self._of_scheme(scheme, rows, seeds) for scheme in self.schemes}

    def final_fits(self, folders: Iterable[Path], names: Iterable[str]) -> dict[str, list[Path]]:
        """The fit on all rows of each seed of these models, and of any first stage."""
        found = by_batch(folders)
        return {
            name: [found[batches[-1]] for batches in self.batches.get(name, ())]
            for name in (*names, FIRST_STAGE)
        }

    def _of_scheme(
        self, scheme: str, rows: pd.DataFrame, seeds: dict[str, list[list[Path]]]
    ) -> HeldOut:
        folds = rows[f"{scheme}_fold"].to_numpy()
        prediction = gated_predictions(
            lambda name: _seed_average(seeds[name], scheme, folds),
            self.layout,
            self.gates,
            self.threshold,
        )
        usual, lone = np.stack([prediction(*model) for model in self.roles.items()], axis=1)
        y, labelled = rows["y"].to_numpy(), rows["labelled"].to_numpy()
        return HeldOut(usual, lone, y, folds, bool(self.classes), labelled)


def by_batch(paths: Iterable[Path]) -> dict[str, Path]:
    """Files of fits, by their `model/batch`."""
    return {"/".join(path.parts[-3:-1]): path for path in paths}


def row_context(places: pd.DataFrame, consensus: bool, series: str | None) -> RowContext:
    """Pass the neighbours' consensus and the scene's sums to the ensemble as callbacks."""
    return RowContext(places, resolve_name(CONSENSUS) if consensus else None, series, _scene_sums)


def _scene_sums(values: Array, places: pd.DataFrame) -> Array:
    # By name, so that only a task with flock context loads the radar's code.
    return np.asarray(resolve_name("skyfold.radar.flock:scene_sums")(values, places))


def blend(
    held_out: HeldOut, calibrators: list[list[State]] | None, settings: State, places: pd.DataFrame
) -> tuple[State, dict[str, Array]]:
    """The ensemble to ship, and its cross-fitted predictions."""
    context = row_context(places, settings["consensus"], settings["series"])
    return cross_fit(held_out, calibrators or fit_calibrators("none", held_out), settings, context)


def of_labelled(found: dict[str, Array], rows: pd.DataFrame) -> dict[str, Array]:
    """What `blend` found, for the rows that can be scored."""
    known = rows["labelled"].to_numpy()
    return {name: v[:, known] if name == "models" else v[known] for name, v in found.items()}


def read_blended(path: Path) -> dict[str, dict[str, Array]]:
    """The cross-fitted predictions of each scheme, as `blend_models` stored them."""
    found: dict[str, dict[str, Array]] = {}
    with np.load(path) as stored:
        for key in stored:
            scheme, _, name = key.rpartition(" ")
            found.setdefault(scheme, {})[name] = stored[key]
    return found


def _seed_average(seeds: list[list[Path]], scheme: str, folds: Array) -> Array:
    """(2, rows, outputs): for the rows as they are, and for each alone."""
    totals: dict[int, Array] = {}
    for file in (file for batches in seeds for file in batches):
        with np.load(file) as predictions:
            for key in predictions:
                if key.rpartition(" ")[0] == scheme:
                    fold = int(key.rpartition(" ")[2])
                    totals[fold] = totals.get(fold, 0) + predictions[key]
    by_fold = np.concatenate([totals[fold] for fold in sorted(totals)], axis=1)
    return np.asarray(by_fold[:, np.argsort(np.argsort(folds, kind="stable"))] / len(seeds))
