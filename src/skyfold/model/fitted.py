"""A saved model applied to a feature table."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import ValidationError

from skyfold.errors import InputError
from skyfold.files import is_damaged
from skyfold.layouts.base import layout_named
from skyfold.learn.arrays import Array
from skyfold.learn.member import Member
from skyfold.learn.novelty import unusual_features
from skyfold.learn.stacking import apply_ensemble, ensemble_bounds
from skyfold.model.feature_files import PROBLEM
from skyfold.model.feature_tables import without_problems
from skyfold.model.folder import read_model
from skyfold.model.held_out import row_context
from skyfold.model.routing import gated_predictions
from skyfold.model.submission import as_submission, detail_header
from skyfold.paths import MODEL_FILES
from skyfold.settings import explain
from skyfold.tables.writer import as_timestamps

DECIMALS = 8
_ROWS_AT_ONCE = 50_000


@contextmanager
def naming_damage(folder: Path) -> Iterator[None]:
    """Turn a file that is missing or cut short into a message that says how to mend it."""
    advice = "copy it again, or remake it with `skyfold run ensemble --force`"
    if any(is_damaged(folder / name) for name in MODEL_FILES):
        raise InputError(f"{folder}: the saved model is damaged; {advice}")
    try:
        yield
    except (FileNotFoundError, KeyError) as error:
        raise InputError(f"{folder}: the saved model is damaged ({error}); {advice}") from error


class FittedModel:
    """The members and the ensemble of a saved model, without its feature code."""

    def __init__(self, folder: Path) -> None:
        try:
            with naming_damage(folder):
                self.info, members = read_model(folder)
                self.members = {name: [*map(Member.load, each)] for name, each in members.items()}
        except ValidationError as error:
            raise InputError(f"{folder}: needs code that is not here ({explain(error)})") from None
        self.description = self.info.description
        self.layout = layout_named(self.description.layout)

    def outputs(self, table: pd.DataFrame, rows: pd.DataFrame | None = None) -> Array:
        """The class probabilities, or the number, of each row.

        Given where and when the rows are, those of neighbours and of a day inform each other.
        """
        return self.blended(self.model_outputs(table), rows)

    def model_outputs(self, table: pd.DataFrame) -> Array:
        """(models, rows, outputs), in which no row depends on another."""
        table = _without_attrs(table)
        starts = range(0, len(table), _ROWS_AT_ONCE)
        return np.hstack([self._models(table[at : at + _ROWS_AT_ONCE]) for at in starts])

    def blended(self, models: Array, rows: pd.DataFrame | None = None) -> Array:
        """The ensemble of `model_outputs`."""
        if rows is None:
            return apply_ensemble(self.info.ensemble, models)
        context = row_context(rows, self.info.consensus, self.description.series)
        return apply_ensemble(self.info.ensemble, models, context)

    def _models(self, table: pd.DataFrame) -> Array:
        prediction = gated_predictions(
            lambda name: np.mean([member.predict(table) for member in self.members[name]], axis=0),
            self.description.layout,
            self.info.gates,
            self.info.threshold,
        )
        unheard = np.zeros((len(table), len(self.description.outputs)))
        models = zip(self.info.roles.items(), self.info.ensemble["blend"]["weights"], strict=True)
        return np.stack([prediction(*model) if weight else unheard for model, weight in models])

    def predict_features(self, table: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
        """The submission's columns, and then what helps to read them.

        A row with a `problem` is not in the table, and its numbers are left blank.
        """
        about, usable, table = self.description, without_problems(rows), _without_attrs(table)
        at = np.flatnonzero(rows["id"].isin(usable["id"]))
        predicted = np.full((len(rows), len(about.outputs)), np.nan)
        ends, reasons = np.full((len(rows), 2), np.nan), np.full(len(rows), "", object)
        if len(usable):
            predicted[at] = self.outputs(table, usable)
            reasons[at] = unusual_features(self.info.novelty, table)
        if len(usable) and not about.classes:
            alone = (table[self.info.supports].to_numpy() == 0).any(axis=1)
            context = row_context(usable, False, about.series)
            ends[at] = ensemble_bounds(self.info.ensemble, predicted[at], alone, context)

        details: dict[str, Array] = {}
        if about.classes:
            details["most_likely"] = np.array(about.classes)[predicted.argmax(axis=1)]
        else:
            details["lower"], details["upper"] = _rounded(ends.clip(self.layout.least)).T
        details |= self.layout.details(predicted)
        if self.layout.refuses_rows:
            details[PROBLEM] = (
                rows[PROBLEM].to_numpy() if PROBLEM in rows else np.full(len(rows), "")
            )
        details |= {"unusual": reasons != "", "unusual_features": reasons}
        if "altitude" in rows:
            details["time"] = as_timestamps(rows["time"]).dt.tz_localize("UTC").array
            details["height"] = rows["altitude"].to_numpy().round(1)
        named = {detail_header(name, about): each for name, each in details.items()}
        return as_submission(rows["id"], _rounded(predicted), about).assign(**named)


def _without_attrs(table: pd.DataFrame) -> pd.DataFrame:
    """pandas would copy them for every column that is taken."""
    table = table.copy(deep=False)
    table.attrs = {}
    return table


def _rounded(values: Array) -> Array:
    """Without the last digits, which differ between processors; tiny numbers keep their own."""
    return values.round(DECIMALS) if (np.abs(values) > 1e-2).any() else values
