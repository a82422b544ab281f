"""A saved model applied to a feature table."""

from json import JSONDecodeError
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from pydantic import ValidationError

from skyfold.cyclone.scale import category
from skyfold.errors import InputError
from skyfold.learn.arrays import Array
from skyfold.learn.member import Member
from skyfold.learn.novelty import unusual_features
from skyfold.learn.stacking import apply_head, head_bounds
from skyfold.settings import explain
from skyfold.tables import normalise
from skyfold.workflow.feature_sets import FEATURE_SETS
from skyfold.workflow.model_folder import read_model
from skyfold.workflow.routing import gated_predictions
from skyfold.workflow.scene import scene_of
from skyfold.workflow.submission import as_submission

DECIMALS = 8
_ROWS_AT_ONCE = 50_000


class FittedModel:
    def __init__(self, folder: Path) -> None:
        try:
            self.about, members = read_model(folder)
            self.members = {name: [*map(Member.load, seeds)] for name, seeds in members.items()}
        except (JSONDecodeError, BadZipFile, FileNotFoundError, KeyError) as error:
            raise InputError(f"{folder}: the saved model is damaged ({error})") from error
        except ValidationError as error:
            raise InputError(f"{folder}: needs code that is not here ({explain(error)})") from None
        self.description = self.about.description

    def outputs(self, table: pd.DataFrame, rows: pd.DataFrame | None = None) -> Array:
        """The class probabilities, or the number, of each row.

        Given where and when the rows are, the predictions of a flock and a day inform each other.
        """
        return self.blended(self.model_outputs(table), rows)

    def model_outputs(self, table: pd.DataFrame) -> Array:
        """(models, rows, outputs), in which no row depends on another."""
        table = table.copy(deep=False)
        table.attrs = {}
        starts = range(0, len(table), _ROWS_AT_ONCE)
        return np.hstack([self._models(table[at : at + _ROWS_AT_ONCE]) for at in starts])

    def blended(self, models: Array, rows: pd.DataFrame | None = None) -> Array:
        scene = None if rows is None else scene_of(rows, self.about.consensus)
        return apply_head(self.about.head, models, scene)

    def _models(self, table: pd.DataFrame) -> Array:
        prediction = gated_predictions(
            lambda name: np.mean([member.predict(table) for member in self.members[name]], axis=0),
            self.about.gates,
            self.about.threshold,
        )
        unheard = np.zeros((len(table), len(self.description.outputs)))
        models = zip(self.about.roles.items(), self.about.head["blend"]["weights"], strict=True)
        return np.stack([prediction(*model) if weight else unheard for model, weight in models])

    def predict_features(self, table: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
        """The submission's columns, and then what helps to read them."""
        predicted = self.outputs(table, rows)
        details: dict[str, Array] = {}
        if self.description.classes:
            details["most_likely"] = np.array(self.description.classes)[predicted.argmax(axis=1)]
        else:
            ends = head_bounds(self.about.head, predicted, self._alone(table))
            ends = ends.clip(0) if self.description.has_images else ends
            details["lower"], details["upper"] = _rounded(ends).T
        if self.description.has_images:
            details["category"] = category(predicted[:, 0])
        reasons = unusual_features(self.about.novelty, table)
        details |= {"unusual": reasons != "", "unusual_features": reasons}
        submission = as_submission(rows["id"], _rounded(predicted), self.description)
        taken = set(map(normalise, submission.columns))
        return submission.assign(
            **{name + "_detail" * (normalise(name) in taken): v for name, v in details.items()}
        )

    def _alone(self, table: pd.DataFrame) -> Array:
        supports = [FEATURE_SETS[name].support for name in self.about.context]
        return np.asarray((table[list(filter(None, supports))].to_numpy() == 0).any(axis=1))


def _rounded(values: Array) -> Array:
    """Without the last digits, which differ between processors; tiny numbers keep their own."""
    return values.round(DECIMALS) if np.abs(values).max() > 1e-2 else values
