"""Which features the models lean on: mean absolute SHAP values."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from skyfold.learn.attribution import contributions
from skyfold.learn.member import Member

MOST_FEATURES = 15


@dataclass(frozen=True)
class Importance:
    shares: pd.DataFrame
    """The leading features by the models covered."""
    left_out: list[str]
    rows: int


def feature_importance(members: Mapping[str, Member], table: pd.DataFrame) -> Importance:
    """Models explain unlike outputs (log-odds, roots, knots), so each is scaled to sum to 1."""
    shares = {}
    for name, member in members.items():
        if found := contributions(member, table):
            features, values = found
            sizes = pd.Series(np.abs(values[..., :-1]).mean(axis=(0, 1)), features, float)
            shares[name] = sizes / sizes.sum()
    by_model = pd.DataFrame(shares).fillna(0)
    leading = by_model.sum(axis=1).nlargest(MOST_FEATURES)
    left_out = [name for name in members if name not in shares]
    return Importance(by_model.loc[leading.index[leading > 0]], left_out, len(table))
