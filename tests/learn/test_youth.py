import numpy as np
import pandas as pd
import pytest

from skyfold.learn.intervals import bounds, fit_interval
from skyfold.learn.youth import corrected, fit_youth, youth_of

SETTINGS = {"start": 30, "overruled": (60, 72), "hours": 48}
HOURS = np.arange(0, 96, 0.5)
ROWS = pd.DataFrame({"storm": "a", "time": HOURS * 3600, "age": HOURS * 3600})


def estimate(predicted, rows=ROWS):
    """By a fit to a storm that looked 20 kt too strong at first."""
    y = 30 + HOURS / 4
    seen = y + 20 * (1 - HOURS / 48).clip(0) ** 2
    fitted = fit_youth(SETTINGS, seen, y, youth_of(SETTINGS, seen, ROWS, "storm"))
    return corrected(fitted, predicted, youth_of(SETTINGS, predicted, rows, "storm"))


def test_youth_lowers_a_start_and_is_gone_after_two_days():
    lowered = 50 - estimate(np.full(len(HOURS), 50.0))
    assert lowered[0] > 15 and np.abs(lowered[HOURS >= 48]).max() < 1


def test_a_hurricane_overrules_it_even_as_it_then_weakens():
    weakening = 100 - HOURS * 2.0
    assert estimate(weakening) == pytest.approx(weakening, abs=1)


def test_an_unknown_age_is_no_youth():
    assert estimate(np.full(len(HOURS), 50.0), ROWS.assign(age=np.nan)) == pytest.approx(50, abs=1)


def test_intervals_cover_alike_where_errors_are_small_and_large():
    random = np.random.default_rng(0)
    predicted = random.uniform(0, 90, 12_000)
    y = predicted + random.normal(0, 2 + 8 * np.sin(predicted * np.pi / 90))
    never = np.zeros(6000, bool)
    ends = bounds(fit_interval(predicted[:6000], y[:6000], never), predicted[6000:], never)
    covered = pd.Series((ends[:, 0] <= y[6000:]) & (y[6000:] <= ends[:, 1]))
    assert covered.groupby(predicted[6000:] // 15).mean().between(0.75, 0.87).all()
