"""Collecting the fits' out-of-fold predictions for a recipe, and blending them."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd

from skyfold.config.feature_sets import CONSENSUS, SCENE_SUMS
from skyfold.learn.arrays import Array, State
from skyfold.learn.choosing import Choice, choose
from skyfold.learn.crossfit import cross_fit
from skyfold.learn.spec import FIRST_STAGE
from skyfold.learn.splits import weights_of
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
    metric: str
    searches: dict[str, dict[str, dict[str, Any]]]
    """For a model with a search: the settings of each candidate, by its name in `batches`."""

    def held_out(self, rows: pd.DataFrame, files: Iterable[Path]) -> dict[str, HeldOut]:
        """Each scheme's predictions, from the batches' files and the table of folds."""
        found, by_scheme = by_batch(files), {}
        for scheme in self.schemes:
            of_model = partial(self._of_model, scheme, rows, found)
            prediction = gated_predictions(of_model, self.layout, self.gates, self.threshold)
            models = [prediction(*model) for model in self.roles.items()]
            usual, lone = np.ascontiguousarray(np.stack(models, axis=1))
            by_scheme[scheme] = self.as_held_out(scheme, rows, usual, lone)
        return by_scheme

    def as_held_out(self, scheme: str, rows: pd.DataFrame, usual: Array, lone: Array) -> HeldOut:
        """These predictions, with the rows' labels and folds."""
        y, folds, labelled = (rows[n].to_numpy() for n in ("y", f"{scheme}_fold", "labelled"))
        return HeldOut(usual, lone, y, folds, self.metric, labelled, weights_of(rows), scheme)

    def searched(self, rows: pd.DataFrame, files: Iterable[Path]) -> dict[str, dict[str, Any]]:
        """For each search, the candidate to ship, and the scores of choosing."""
        found, outcomes = by_batch(files), {}
        for name, candidates in self.searches.items():
            choice = self._search(self.schemes[0], rows, found, name)[1]
            best, scores = list(candidates)[choice.best], asdict(choice)
            outcomes[name] = {"candidate": best, "settings": candidates[best]}
            outcomes[name] |= {key: scores[key] for key in ("nested", "naive")}
        return outcomes

    def final_fits(
        self, folders: Iterable[Path], names: Iterable[str], searched: dict[str, dict[str, Any]]
    ) -> dict[str, list[Path]]:
        """The fit on all rows of each seed of these models, and of any first stage."""
        found, chosen = by_batch(folders), {n: each["candidate"] for n, each in searched.items()}
        return {
            name: [found[batches[-1]] for batches in self.batches.get(chosen.get(name, name), ())]
            for name in (*names, FIRST_STAGE)
        }

    def _of_model(
        self, scheme: str, rows: pd.DataFrame, files: dict[str, Path], name: str
    ) -> Array:
        if name in self.searches:
            every, choice = self._search(scheme, rows, files, name)
            return every[choice.by_row, :, np.arange(len(rows))].swapaxes(0, 1)
        seeds = [[files[batch] for batch in batches] for batches in self.batches[name]]
        return _seed_average(seeds, scheme, rows[f"{scheme}_fold"].to_numpy())

    def _search(
        self, scheme: str, rows: pd.DataFrame, files: dict[str, Path], name: str
    ) -> tuple[Array, Choice]:
        every = np.stack([self._of_model(scheme, rows, files, n) for n in self.searches[name]])
        candidates = self.as_held_out(scheme, rows, every[:, 0], every[:, 1])
        return every, choose(candidates, rows["scored"].to_numpy())


def by_batch(paths: Iterable[Path]) -> dict[str, Path]:
    """Files of fits, by their `model/batch`."""
    return {"/".join(path.parts[-3:-1]): path for path in paths}


def row_context(places: pd.DataFrame, consensus: bool, series: str | None) -> RowContext:
    """Pass the neighbours' consensus and the scene's sums to the ensemble as callbacks."""
    return RowContext(places, resolve_name(CONSENSUS) if consensus else None, series, _scene_sums)


def _scene_sums(values: Array, places: pd.DataFrame) -> Array:
    # By name, so that only a task with flock context loads the radar's code.
    return np.asarray(resolve_name(SCENE_SUMS)(values, places))


def blend(
    held_out: HeldOut, calibrators: list[list[State]] | None, settings: State, places: pd.DataFrame
) -> tuple[State, dict[str, Array]]:
    """The ensemble to ship, and its cross-fitted predictions."""
    context = row_context(places, settings["consensus"], settings["series"])
    return cross_fit(held_out, calibrators or fit_calibrators("none", held_out), settings, context)


def of_scored(found: dict[str, Array], rows: pd.DataFrame) -> dict[str, Array]:
    """What `blend` found for the rows that are scored, and the ensemble for `all_rows`."""
    at = rows["scored"].to_numpy()
    scored = {name: v[:, at] if name == "models" else v[at] for name, v in found.items()}
    return scored | {"all_rows": found["ensemble"]}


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
