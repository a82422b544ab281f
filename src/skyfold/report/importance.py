"""Which features the models lean on: mean absolute SHAP values."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from skyfold.config.phrases import Glossary
from skyfold.files import read_json
from skyfold.learn.attribution import IMPORTANCE_ROWS
from skyfold.learn.member import IMPORTANCE

MOST_FEATURES = 15


@dataclass(frozen=True)
class Importance:
    """The features that the models lean on most."""

    shares: pd.DataFrame
    """The leading features by the models covered; NaN where a model never had one."""
    left_out: list[str]
    rows: int
    sets: list[str] | None

    def glossary(self, own: Iterable[str]) -> Glossary:
        """The phrases of the features, in a task with these columns of its own."""
        return Glossary(self.sets, own)


def feature_importance(
    members: Mapping[str, Path], rows: int, sets: list[str] | None = None
) -> Importance:
    """Models explain unlike outputs (log-odds, roots, knots), so each is scaled to sum to 1."""
    stored = {name: read_json(folder / IMPORTANCE)["shares"] for name, folder in members.items()}
    shares = {name: found for name, found in stored.items() if found is not None}
    by_model = pd.DataFrame(shares, dtype=float)
    leading = by_model.mean(axis=1).nlargest(MOST_FEATURES)
    left_out = [name for name in members if name not in shares]
    return Importance(
        by_model.loc[leading.index[leading > 0]], left_out, min(rows, IMPORTANCE_ROWS), sets
    )
