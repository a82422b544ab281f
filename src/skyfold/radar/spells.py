"""Periods of time that overlap, merged into spells."""

import numpy as np
import pandas as pd


def spell_numbers(start: pd.Series, end: pd.Series) -> pd.Series:
    """For each period, a number that it shares with all that it is chained to by overlaps."""
    order = np.argsort(start.to_numpy(), kind="stable")
    fresh = start.iloc[order] > end.iloc[order].cummax().shift()
    return fresh.cumsum().iloc[np.argsort(order)]
