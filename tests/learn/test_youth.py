import numpy as np
import pandas as pd
import pytest

from skyfold.learn.intervals import bounds, fit_interval
from skyfold.learn.stacking import RowContext
from skyfold.learn.youth import corrected, fit_youth, youth_of

SETTINGS = {"start": 30, "overruled": (60, 72), "hours": 48}
HOURS = np.arange(0, 96, 0.5)
ROWS = pd.DataFrame({"storm": "a", "time": HOURS * 3600, "age": HOURS * 3600})


def estimate(predicted, rows=ROWS):
    """By a fit to a storm that looked 20 kt too strong at first."""
    y = 30 + HOURS / 4
    seen = y + 20 * (1 - HOURS / 48).clip(0) ** 2
    fitted = fit_youth(SETTINGS, seen, y, youth_of(SETTINGS, seen, ROWS, "storm"), 1)
    return corrected(fitted, predicted, youth_of(SETTINGS, predicted, rows, "storm"))


def test_youth_lowers_a_start_and_is_gone_after_two_days():
    lowered = 50 - estimate(np.full(len(HOURS), 50.0))
    assert lowered[0] > 15 and np.abs(lowered[HOURS >= 48]).max() < 1


def test_a_hurricane_overrules_it_even_as_it_then_weakens():
    weakening = 100 - HOURS * 2.0
    assert estimate(weakening) == pytest.approx(weakening, abs=1)


def test_an_unknown_age_is_no_youth():
    assert estimate(np.full(len(HOURS), 50.0), ROWS.assign(age=np.nan)) == pytest.approx(50, abs=1)


def test_the_held_out_bias_of_a_few_storms_is_not_passed_on():
    seen = np.full(len(HOURS), 80.0)
    youth = youth_of(SETTINGS, seen, ROWS, "storm")
    assert corrected(fit_youth(SETTINGS, seen, seen + 20, youth, 2), seen, youth) == pytest.approx(
        80
    )


def test_intervals_widen_while_the_estimate_rises_and_never_look_ahead():
    random, hours = np.random.default_rng(0), np.arange(12_000) / 2
    predicted = 80 + 40 * np.sin(hours / 20)[:, None]
    context = RowContext(pd.DataFrame({"storm": "a", "time": hours * 3600}), series="storm")
    rise, never = context.rise(predicted), np.zeros(len(hours), bool)
    assert np.array_equal(context.take(hours < 50).rise(predicted[:100]), rise[:100])
    y, new = predicted[:, 0] + random.normal(0, 4 + rise, (2, len(hours)))
    ends = bounds(fit_interval(predicted[:, 0], y, never, rise), predicted[:, 0], never, rise)
    covered = pd.Series((ends[:, 0] <= new) & (new <= ends[:, 1]))
    assert covered.groupby(rise // 4).mean().between(0.76, 0.84).all()


def test_intervals_cover_alike_where_errors_are_small_and_large():
    random = np.random.default_rng(0)
    predicted = random.uniform(0, 90, 12_000)
    y = predicted + random.normal(0, 2 + 8 * np.sin(predicted * np.pi / 90))
    never = np.zeros(6000, bool)
    ends = bounds(fit_interval(predicted[:6000], y[:6000], never), predicted[6000:], never)
    covered = pd.Series((ends[:, 0] <= y[6000:]) & (y[6000:] <= ends[:, 1]))
    assert covered.groupby(predicted[6000:] // 15).mean().between(0.75, 0.87).all()
