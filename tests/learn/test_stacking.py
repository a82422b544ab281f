import numpy as np
import pandas as pd
import pytest
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import log_loss

from skyfold.learn.blending import apply_blend, fit_blend
from skyfold.learn.calibration import adapt_to_days, calibrate, fit_calibrator
from skyfold.learn.crossfit import cross_fit
from skyfold.learn.models.base import softmax
from skyfold.learn.stacking import HeldOut, RowContext, fit_calibrators, running_median


def overconfident(rows=600, models=2, seed=0):
    random = np.random.default_rng(seed)
    logits = random.normal(size=(rows, 3)) + np.array([1, 0.5, -1.5])
    y = (softmax(logits).cumsum(axis=1) < random.random((rows, 1))).sum(axis=1)
    noisy = [softmax(3 * logits + random.normal(size=logits.shape)) for _ in range(models)]
    return np.stack(noisy), y


def fitted(held_out, method, calibration="none"):
    members = list(range(len(held_out.predicted)))
    settings = {"method": method, "calibration": calibration, "members": members, "smooth": 1}
    settings["adapt"] = held_out.classify
    # A consensus that mixes all rows it is given, so that any leak between folds shows.
    mix = (lambda p, _: (p + p.mean(axis=0)) / 2) if held_out.classify else None
    rows = RowContext(pd.DataFrame({"time": np.zeros(len(held_out.y))}), mix)
    return cross_fit(held_out, fit_calibrators(calibration, held_out), settings, rows)[1]


@pytest.mark.parametrize("method", ["per_class", "temperature", "prior"])
def test_calibration_mends_overconfidence_on_new_rows(method):
    (old,), old_y = overconfident(models=1)
    (new,), new_y = overconfident(models=1, seed=1)
    mended = calibrate(fit_calibrator(method, old, old_y, old_y * 0), new)
    assert mended.sum(axis=1) == pytest.approx(1)
    assert log_loss(new_y, mended) < 0.85 * log_loss(new_y, new)


def test_rare_classes_get_platt_and_common_ones_isotonic():
    (predicted,), y = overconfident(models=1)
    common, _, rare = fit_calibrator("per_class", predicted, y, y * 0)["curves"]
    assert (y == 2).sum() < 100 <= (y == 0).sum()
    assert 0 < rare["slope"] < 1
    theirs = IsotonicRegression().fit_transform(predicted[:, 0], y == 0)
    assert np.interp(predicted[:, 0], common["scores"], common["values"]) == pytest.approx(theirs)


def test_calibration_never_turns_a_ranking_around():
    y = np.repeat([0, 1], 50)
    wrong = np.where(np.eye(2)[y], 0.4, 0.6)
    for method in ("per_class", "temperature"):
        mended = calibrate(fit_calibrator(method, wrong, y, y * 0), wrong)
        assert mended[0, 0] <= mended[-1, 0] + 1e-9


@pytest.mark.parametrize("method", ["mean", "geometric", "grid", "rank"])
def test_a_folds_labels_do_not_reach_its_own_predictions(method):
    predicted, y = overconfident(300)
    folds = np.arange(300) % 3
    first, second = (
        fitted(HeldOut(predicted, predicted, labels, folds, "map"), method, "per_class")["ensemble"]
        for labels in (y, np.where(folds == 0, (y + 1) % 3, y))
    )
    assert np.array_equal(first[folds == 0], second[folds == 0])
    assert not np.allclose(first[folds == 1], second[folds == 1])


@pytest.mark.parametrize("weights", [[0.45, 0.25, 0.3], [0.1, 0.2, 0.0, 0.65, 0.05]])
def test_the_grid_finds_planted_weights(weights):
    predicted = np.random.default_rng(0).normal(size=(len(weights), 200, 1))
    y = np.tensordot(weights, predicted, 1)[:, 0]
    assert fit_blend("grid", predicted, y, "rmse")["weights"] == pytest.approx(weights)


def test_rank_averaging_ignores_scale_and_scores_a_lone_row():
    predicted = np.random.default_rng(0).random((2, 400, 1))
    stretched = predicted * np.array([1, 1000])[:, None, None]
    plain, skewed = (
        apply_blend(fit_blend("rank", p, None, "rmse"), p, False) for p in (predicted, stretched)
    )
    assert np.array_equal(plain.argsort(axis=0), skewed.argsort(axis=0))
    blend = fit_blend("rank", predicted, None, "rmse")
    assert apply_blend(blend, predicted[:, 7:8], False) == plain[7]


def test_intervals_cover_four_in_five_of_small_and_large_values():
    random = np.random.default_rng(0)
    predicted = random.uniform(20, 150, (1, 4000, 1))
    y = predicted[0, :, 0] * (1 + 0.1 * random.normal(size=4000))
    low, high = fitted(HeldOut(predicted, predicted, y, np.arange(4000) % 4, "rmse"), "mean")[
        "bounds"
    ].T
    for part in (predicted[0, :, 0] < 60, predicted[0, :, 0] > 110):
        assert ((low <= y) & (y <= high))[part].mean() == pytest.approx(0.8, abs=0.03)


def test_adapting_follows_a_days_class_mix_and_leaves_a_lone_row():
    probabilities = np.array([[0.1, 0.9]] * 500 + [[0.5, 0.5]] * 2)
    adapted = adapt_to_days(probabilities, np.array([0.5, 0.5]), np.r_[np.zeros(501), 1])
    assert adapted[500, 1] > 0.8
    assert adapted[501] == pytest.approx(0.5)


def test_the_running_median_keeps_to_one_storm_in_order_of_time():
    rows = pd.DataFrame({"storm": list("aaaab"), "time": [3, 0, 2, 1, 1]})
    smooth = running_median(np.array([[4.0], [1], [3], [99], [50]]), rows, "storm", 3)
    assert smooth[:, 0].tolist() == [3.5, 50, 4, 3, 50]
