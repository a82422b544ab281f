"""Fitting one model with one seed on some folds, and on all rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.files import write_json
from skyfold.learn.arrays import Array
from skyfold.learn.attribution import importance
from skyfold.learn.member import IMPORTANCE, Member
from skyfold.learn.spec import ModelSpec, Role
from skyfold.learn.splits import training_side
from skyfold.learn.training import TrainingData, train
from skyfold.model.feature_tables import read_sets, stream_sets


@dataclass(frozen=True)
class FeatureFiles:
    """A file for each of a model's feature sets, in each form of the rows that it uses."""

    train: list[Path]
    lone: list[Path]
    unlabelled: list[Path]
    copies: list[Path]
    """Copy after copy."""


@dataclass(frozen=True)
class Fit:
    """One model and seed."""

    spec: ModelSpec
    seed: int
    role: Role
    classes: list[str]
    series: str | None
    checkpoints: Path | None = None

    def run(
        self,
        files: FeatureFiles,
        rows: pd.DataFrame,
        folds: Sequence[tuple[str, int]],
        final: Path | None,
    ) -> dict[str, Array]:
        """Each fold's held-out predictions, usual and lone. The fit on all rows goes to `final`."""
        used, known = np.zeros(len(rows), bool), np.flatnonzero(rows["labelled"])
        count = min(len(known), self.spec.most_rows or len(known))
        used[known[np.linspace(0, len(known) - 1, count, dtype=int)]] = True
        data, fitted = self._training_data(files, rows, used), {}
        for scheme, fold in (each for each in folds if each[1] <= rows[f"{each[0]}_fold"].max()):
            held_out, name = (rows[f"{scheme}_fold"] == fold).to_numpy(), f"{scheme} {fold}"
            side = training_side(scheme, rows[f"{scheme}_fold"].to_numpy(), fold)
            fitted[name] = self._train(name, data.take(side[used])), held_out
            print(f"{scheme} fold {fold}: {held_out.sum()} rows held out", flush=True)
        if final:
            member = self._train("all", data)
            member.save(final)
            # For the report, while the learner's library is loaded.
            write_json(final / IMPORTANCE, {"shares": importance(member, data.table)})
        del data

        usual = _predict(fitted, files.train)
        lone = _predict(fitted, files.lone) if files.lone else usual
        return {name: np.stack([usual[name], lone[name]]) for name in fitted}

    def _train(self, name: str, data: TrainingData) -> Member:
        checkpoints = self.checkpoints and self.checkpoints / name
        return train(self.spec, data, self.seed, self.role, checkpoints)

    def _training_data(self, files: FeatureFiles, rows: pd.DataFrame, used: Array) -> TrainingData:
        sets = len(files.train)
        copies = (files.copies[at : at + sets] for at in range(0, len(files.copies), sets))
        return TrainingData(
            read_sets(files.train, used),
            rows["y"].to_numpy()[used],
            self.classes,
            lone=read_sets(files.lone, used) if files.lone and self.spec.lone_share else None,
            copies=[read_sets(copy, used) for copy in copies],
            unlabelled=read_sets(files.unlabelled) if files.unlabelled else None,
            weights=rows.set_index("id")["weight"] if "weight" in rows else None,
            groups=rows.set_index("id")[self.series] if self.series and self.checkpoints else None,
        )


def _predict(fitted: dict[str, tuple[Member, Array]], files: list[Path]) -> dict[str, Array]:
    """Each member's predictions for the rows that it did not see."""
    parts: dict[str, list[Array]] = {name: [] for name in fitted}
    for at, rows in stream_sets(files) if fitted else ():
        for name, (member, held_out) in fitted.items():
            if held_out[at].any():
                parts[name].append(member.predict(rows[held_out[at]]))
    return {name: np.vstack(found) for name, found in parts.items()}
