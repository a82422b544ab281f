import numpy as np

from skyfold.cyclone import category


def test_categories_change_at_the_official_bounds():
    bounds = np.array([34, 64, 83, 96, 113, 137])
    assert category(bounds).tolist() == ["TS", "H1", "H2", "H3", "H4", "H5"]
    assert category(bounds - 1).tolist() == ["TD", "TS", "H1", "H2", "H3", "H4"]


def test_winds_count_to_the_nearest_knot():
    assert category([-3, 63.4, 63.5, 250, np.nan]).tolist() == ["TD", "TS", "H1", "H5", ""]
