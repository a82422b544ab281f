"""Giving the learning steps a flock's consensus, of which they know nothing themselves."""

from pkgutil import resolve_name

import pandas as pd

from skyfold.learn.stacking import Scene
from skyfold.workflow.feature_sets import CONSENSUS


def scene_of(places: pd.DataFrame, consensus: bool) -> Scene:
    return Scene(places, resolve_name(CONSENSUS) if consensus else None)
