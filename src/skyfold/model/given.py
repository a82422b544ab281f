"""Reading another tool's predictions in the place of a fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.errors import InputError
from skyfold.files import write_json
from skyfold.layouts.labels import spelling_key
from skyfold.layouts.staging import unique_ids
from skyfold.learn.arrays import Array
from skyfold.learn.encoding import Encoder
from skyfold.learn.member import IMPORTANCE, Member
from skyfold.learn.models.given import Given
from skyfold.learn.spec import ModelSpec
from skyfold.settings import some
from skyfold.tables import Table, normalise, read_table


@dataclass(frozen=True)
class GivenFiles:
    """How to read files that have an id, and the target's column or one per class."""

    id: str
    classes: list[str]

    def held_out(
        self, path: Path, rows: pd.DataFrame, folds: Sequence[tuple[str, int]]
    ) -> dict[str, Array]:
        """The same arrays as a fit's. A column `fold` must divide the rows as the task does."""
        table = read_table(path, [self.id])
        predicted = self._read(table, rows["id"], rows["labelled"].to_numpy())
        if table.has("fold"):
            scheme = next(name for name in rows if name.endswith("_fold"))
            theirs = rows["id"].map(dict(zip(table.text(self.id), table.text("fold"), strict=True)))
            pairs = pd.DataFrame({"ours": rows[scheme], "theirs": theirs})[rows["scored"]]
            if (pairs.nunique() != len(pairs.drop_duplicates())).any():
                advice = f"use the column {scheme} of folds.parquet"
                raise InputError(f"{path}: its folds are not the task's; {advice}")
        chosen = {f"{s} {fold}": rows[f"{s}_fold"].to_numpy() == fold for s, fold in folds}
        return {name: np.stack([predicted[at]] * 2) for name, at in chosen.items() if at.any()}

    def save(self, spec: ModelSpec, path: Path | None, ids: pd.Series, folder: Path) -> None:
        """Keep the test predictions as a member of the model."""
        learner, values = Given(spec, len(self.classes)), np.zeros((0, len(self.classes) or 1))
        if path:
            values = self._read(read_table(path, [self.id]), ids, np.ones(len(ids), bool))
        learner.arrays = {"ids": ids.to_numpy(str), "values": values}
        member = Member(spec, Encoder([], {}), len(self.classes))
        member.learner = learner
        member.save(folder)
        write_json(folder / IMPORTANCE, {"shares": None})

    def _read(self, table: Table, ids: pd.Series, needed: Array) -> Array:
        own = unique_ids(table, self.id)
        table.refuse(~own.isin(ids), lambda at: f"the id '{own[at]}' is not among the task's rows")
        at = pd.Index(own).get_indexer(ids)
        if lacking := ids[(at < 0) & needed].tolist():
            raise InputError(
                f"{table.path}: lacks {len(lacking)} of the task's rows: {some(lacking)}"
            )
        values = self._values(table)
        return np.asarray(np.where(at[:, None] < 0, values.mean(axis=0), values[at]))

    def _values(self, table: Table) -> Array:
        headers = {spelling_key(name): name for name in table.columns}
        found = [headers.get(spelling_key(name)) for name in self.classes]
        if not self.classes or None in found:
            skipped = {normalise(self.id), "fold"}
            others = [name for name in table.columns if normalise(name) not in skipped]
            if len(others) != 1 or len(self.classes) > 2:
                wanted = (
                    f"a column for each of {some(self.classes)}" if self.classes else "one more"
                )
                raise InputError(
                    f"{table.path}: needs '{self.id}' and {wanted}, and has {some(others)}"
                )
            one = table.numbers(others[0], blank_ok=False)[:, None]
            values = np.hstack([1 - one, one][:: -1 if found[0] else 1]) if self.classes else one
        else:
            values = np.column_stack([table.numbers(str(name), blank_ok=False) for name in found])
        if self.classes:
            unsound = (values < 0).any(axis=1) | ~np.isclose(values.sum(axis=1), 1, atol=0.02)
            table.refuse(unsound, lambda _: "these are not probabilities that add up to 1")
        return np.asarray(values)
