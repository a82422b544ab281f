from functools import partial

import numpy as np
import pandas as pd
import pytest
from deployment.flights import flights, place
from hypothesis import given
from hypothesis import strategies as st

from skyfold.errors import InputError
from skyfold.learn.splits import training_side
from skyfold.radar.curtailment import decide_curtailment
from skyfold.radar.policy import Policy
from skyfold.radar.thresholds import held_out_decisions, trade_off


def level(alt, seconds=10, east=0):
    return [(0, east, 0, alt), (seconds, east, 100, alt)]


def raptors(*chances):
    ids, chances = list("abcdefgh")[: len(chances)], np.array(chances, float)
    return pd.DataFrame({"track_id": ids, "Birds of Prey": chances, "Clutter": 1 - chances})


def with_turbines(tmp_path, text):
    (tmp_path / "turbines.csv").write_text(text)
    return Policy(turbines=str(tmp_path / "turbines.csv"))


def test_the_action_rises_with_the_chance_of_a_protected_bird():
    predictions = raptors(0.14, 0.15, 0.29, 0.3)[::-1].assign(most_likely="Clutter", unusual=False)
    decisions = decide_curtailment(flights(*[level(80)] * 4), predictions)
    assert decisions["action"].to_dict() == {"a": "log", "b": "alert", "c": "alert", "d": "curtail"}


def test_only_time_at_rotor_height_counts():
    through_in_one_step = [(0, 0, 0, 0), (10, 0, 0, 460)]
    tracks = flights(level(10), level(300), through_in_one_step, level(20, 0.6), [(0, 0, 0, 80)])
    decisions = decide_curtailment(tracks, raptors(1, 1, 1, 1, 1))
    assert decisions["rotor_seconds"].tolist() == pytest.approx([0, 0, 5, 0.6, 3])
    assert decisions["action"].tolist() == ["log", "log", "curtail", "alert", "curtail"]


def test_distance_is_to_the_nearest_turbine_while_at_rotor_height(tmp_path):
    text = "turbine,lon,lat\nwest,{},{}\neast,{},{}\n".format(*place(0, 0), *place(5000, 0))
    low_past_then_up = [(0, 0, 0, 5), (50, 2000, 0, 5), (60, 2000, 0, 80)]
    tracks = flights(level(80, east=100), level(80, east=4100), low_past_then_up, level(5))
    decisions = decide_curtailment(tracks, raptors(1, 1, 1, 1), with_turbines(tmp_path, text))
    assert decisions["turbine"].tolist() == ["west", "east", "west", "west"]
    assert decisions["distance_m"].tolist() == pytest.approx([100, 900, 2000, 0], abs=0.1)
    assert decisions["risk"].tolist() == pytest.approx([1, 0.2, 0, 0], abs=1e-3)


def test_a_class_without_a_weight_is_refused():
    tracks = flights(level(80))
    predictions = pd.DataFrame({"track_id": ["a"], "Storks": 0.5, "Gulls": 0.5})
    with pytest.raises(InputError, match="Storks have no weight"):
        decide_curtailment(tracks, predictions)
    policy = Policy(protection={"Storks": 0.2})
    assert decide_curtailment(tracks, predictions, policy)["risk"].item() == 0.15


@pytest.mark.parametrize(
    "predictions",
    [raptors(1), raptors(1, np.nan), raptors(1, 2), raptors(1, 1).assign(track_id="b")],
)
def test_a_track_without_one_sound_prediction_is_refused_not_logged(predictions):
    with pytest.raises(InputError, match="track b has"):
        decide_curtailment(flights(level(80), level(80)), predictions)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lon,lat\n53.45,6.8\n", "turbines.csv: no turbine is within .* swapped"),
        ("lon,lat\n6.8,53.45\n250000,607000\n", "turbines.csv, line 3: lon is 250000"),
        ("lon,lat\n6.8,\n", "turbines.csv, line 2: column 'lat' is blank"),
    ],
)
def test_bad_turbines_are_refused(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        decide_curtailment(flights(level(80)), raptors(1), with_turbines(tmp_path, text))


def test_the_trade_off_by_hand():
    # a and b share a shutdown from 0 to 360 s; c has its own; d is missed; e flies too low.
    paths = [level(80, 60)] * 4 + [level(5, 60)]
    tracks = flights(*paths, start=[0, 120, 1000, 2000, 3000])
    decisions = decide_curtailment(tracks, raptors(0.9, 0.4, 0.5, 0.1, 1))
    table = trade_off(
        decisions.assign(at_risk=[True, False, False, True, False]), Policy()
    ).set_index("threshold")
    assert table.loc[0.3].tolist() == ["curtail", 2, 1, 3, 2, 1, 600 / 3600]
    assert table.loc[0.1].tolist()[1:] == [2, 2, 4, 3, 1, 840 / 3600]
    assert table.loc[1.0].tolist()[1:] == [2, 0, 0, 0, 0, 0]


@given(st.lists(st.tuples(st.integers(0, 200), st.integers(1, 80)), min_size=1, max_size=8))
def test_each_curtailed_second_counts_once(periods):
    starts, lengths = zip(*periods, strict=True)
    policy = Policy(hold_s=5, full_exposure_s=1)
    tracks = flights(*(level(80, length) for length in lengths), start=starts)
    decisions = decide_curtailment(tracks, raptors(*[1] * len(periods)), policy)
    hours = trade_off(decisions.assign(at_risk=True), policy)["hours_curtailed"]
    seconds = {second for start, length in periods for second in range(start, start + length + 5)}
    assert hours.iloc[0] * 3600 == pytest.approx(len(seconds))


def test_thresholds_out_of_order_are_refused():
    with pytest.raises(ValueError, match="must be below 'curtail_from'"):
        Policy(alert_from=0.5, curtail_from=0.3)


@pytest.mark.parametrize("catch", [0.6, 0.9])
def test_the_asked_share_is_caught_by_thresholds_that_never_saw_the_day(catch):
    random = np.random.default_rng(0)
    chance, day = random.beta(1, 3, 4000), np.arange(4000) % 8
    classes = pd.DataFrame({"Birds of Prey": chance, "Clutter": 1 - chance})
    labels = np.where(random.random(4000) < chance, "Birds of Prey", "Clutter")
    truth = pd.DataFrame({"true_class": labels, "unit": day, "fold": day})
    exposed, policy = pd.DataFrame({"exposure": np.ones(4000)}), Policy(catch=catch)
    found = held_out_decisions(exposed, classes, truth, policy)
    assert (found["action"][found["at_risk"]] == "curtail").mean() == pytest.approx(catch, abs=0.02)

    relabelled = truth.assign(true_class=truth["true_class"].mask(day == 0, "Birds of Prey"))
    again = held_out_decisions(exposed, classes, relabelled, policy)
    assert again["action"][day == 0].equals(found["action"][day == 0])
    relabelled = truth.assign(true_class=truth["true_class"].mask(day > 4, "Birds of Prey"))
    earlier = partial(training_side, "forward")
    found, again = (
        held_out_decisions(exposed, classes, each, policy, earlier) for each in (truth, relabelled)
    )
    assert (again["action"] != found["action"]).groupby(day).any().tolist() == [0] * 6 + [1] * 2
    fixed = held_out_decisions(exposed, classes, truth, Policy(curtail_from=0.5))
    assert list(fixed["action"] == "curtail") == list(chance >= 0.5)


def test_predictions_from_a_file_do_not_fall_back_on_another_threshold():
    tracks, saved = flights(level(100)), raptors(1).assign(action="curtail")
    with pytest.raises(InputError, match="threshold"):
        decide_curtailment(tracks, saved)
    assert decide_curtailment(tracks, saved, Policy(curtail_from=0.1))["action"].item() == "curtail"


def test_a_track_of_unknown_height_is_taken_to_be_at_the_rotors():
    assert decide_curtailment(flights(level(np.nan)), raptors(1))["action"].item() == "curtail"


def test_an_alert_gives_way_to_a_lower_fitted_threshold():
    fitted = Policy(alert_from=0.15).with_threshold(0.08)
    assert Policy(**fitted.model_dump()).thresholds == (0.04, 0.08)
