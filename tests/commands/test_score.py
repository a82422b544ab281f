import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, f1_score, log_loss, roc_auc_score
from typer.testing import CliRunner

from skyfold.cli.app import app


@pytest.fixture
def score(tmp_path):
    def call(submission, truth, *options, status=0):
        paths = []
        for name, content in (("submission.csv", submission), ("truth.csv", truth)):
            if isinstance(content, pd.DataFrame):
                content = content.to_csv(index=False)
            if isinstance(content, str):
                (tmp_path / name).write_text(content)
            paths.append(str(tmp_path / name if isinstance(content, str) else content))
        done = CliRunner().invoke(
            app, ["score", paths[0], "--truth", paths[1], *options], catch_exceptions=False
        )
        assert done.exit_code == status, done.output
        return json.loads(done.stdout) if "--json" in options else done.output

    return call


@pytest.fixture
def best_track(real_data):
    return real_data / "best-track" / "hurdat2-beryl-milton.txt"


def frames(*storms_and_times):
    names = [f"{storm}_4kmirimg_{time}.jpg" for storm, time in storms_and_times]
    return pd.DataFrame({"Filename": names, "WindSpeed": 75})


def birds():
    random = np.random.default_rng(0)
    classes = ["Birds of Prey", "Geese", "Gulls"]
    submission = pd.DataFrame(random.dirichlet([1, 1, 1], 60), columns=classes)
    truth = pd.DataFrame(
        {
            "track_id": range(60),
            "timestamp_start_radar_utc": pd.date_range("2024-04-01", periods=60, freq="2h"),
            "bird_group": random.choice(classes, 60),
            "bird_species": "Herring Gull",
        }
    )
    return submission.assign(track_id=range(60)), truth, classes


def test_a_best_track_is_scored_both_ways(score, best_track):
    submission = frames(("2024al14", 202410051500), ("2024al14", 202410070900))
    card = score(submission, best_track, "--json")
    for reading, winds in (("daily_maximum", [35, 155]), ("interpolated", [32.5, 105])):
        expected = np.sqrt(np.mean((75 - np.array(winds)) ** 2))
        assert card["scores"][reading]["rmse"]["value"] == pytest.approx(expected)
    assert card["resampled"] == {"unit": "day", "count": 2}


def test_frames_that_the_track_does_not_cover_are_counted(score, best_track):
    covered = ("2024al14", 202410070900), ("2024al02", 202407020000)
    submission = frames(*covered, ("2024al14", 202410041750), ("2024al09", 202409260000))
    text = score(submission, best_track)
    assert "Scored 2 row(s). The 95% intervals resample 2 storms." in text
    assert "1 frame(s) outside the track's time span: 2024al14_4kmirimg_202410041750.jpg" in text
    assert "1 frame(s) of a storm that the best track lacks: 2024al09" in text
    assert "no track of AL092024" in score(submission[3:], best_track, status=1)
    assert "outside its storm's time span" in score(submission[2:3], best_track, status=1)
    unnamed = score("Filename,WindSpeed\na.jpg,1\n", best_track, status=1)
    assert "line 2: 'a.jpg' does not give a storm and a time" in unnamed


def test_real_labels_are_matched_by_id_and_resampled_by_storm(score, real_data):
    path = real_data / "nasa" / "test_set_labels.csv"
    labels = pd.read_csv(path).sample(frac=1, random_state=0)
    submission = pd.DataFrame(
        {"wind_speed": labels["Wind Speed"] - 3, "image_id": labels["Image ID"], "spread": 1}
    )
    card = score(submission, path, "--json")
    assert (card["rows"], card["resampled"]) == (1032, {"unit": "storm", "count": 3})
    assert card["scores"]["Wind Speed"]["bias"] == {"value": -3, "interval": [-3, -3]}
    assert "spread" in card["notes"][0]


def test_class_scores_agree_with_scikit_learn_in_any_order_and_spelling(score):
    submission, truth, classes = birds()
    card = score(submission, truth, "--json")
    scores, marks = card["scores"]["bird_group"], pd.get_dummies(truth["bird_group"])
    chances = submission[classes]
    assert scores["map"]["value"] == pytest.approx(average_precision_score(marks, chances))
    assert scores["log_loss"]["value"] == pytest.approx(log_loss(marks, chances))
    assert card["resampled"] == {"unit": "day", "count": 5}

    shouted = truth.assign(bird_group=truth["bird_group"].str.upper())
    assert score(submission[::-1], shouted.sample(frac=1, random_state=0), "--json") == card
    one_hot = truth.drop(columns="bird_group").join(marks.astype(int))
    assert score(submission, one_hot, "--json")["scores"]["class"] == scores


def test_a_class_without_rows_is_named_and_stays_out_of_the_mean(score):
    text = score("id,0,1,2\na,.8,.1,.1\nb,.1,.8,.1\n", "id,kind\na,0.0\nb,1.0\n")
    assert "macro mAP  1.000" in text
    assert "no scored row is of such a class: 2." in text


def test_scores_that_are_not_probabilities_earn_no_log_loss(score):
    text = score("id,cat,dog\na,1,1\nb,1,1\n", "id,kind\na,cat\nb,dog\n")
    assert "log loss   undefined" in text


def test_unmatched_rows_are_listed_on_both_sides(score):
    submission, truth = "plot,guess\na,1\nb,2\nc,3\nd,4\n", "plot,height\nb,4\nc,\ne,5\na,3\n"
    card = score(submission, truth, "--json")
    assert card["left_out"] == {"no_label": ["c", "d"], "no_prediction": ["e"]}
    assert card["scores"]["height"]["rmse"]["value"] == 2
    text = score(submission, truth)
    assert "Left out 2 submitted row(s) without a label: c, d" in text
    assert "the intervals are too narrow" in text


def test_options_name_the_columns(score):
    submission = "guess,plot\n1,a\n2,b\n3,c\n"
    truth = "plot,height,width,farm\na,1,9,x\nb,2,9,x\nc,3,9,y\n"
    options = "--id", "plot", "--target", "height", "--group", "farm", "--json"
    card = score(submission, truth, *options)
    assert card["scores"]["height"]["rmse"]["value"] == 0
    assert card["resampled"] == {"unit": "group", "count": 2}


@pytest.mark.parametrize(
    ("submission", "truth", "message"),
    [
        ("id,y\na,1\na,2\n", "id,y\na,1\n", "submission.csv, line 3: the id 'a' is already"),
        ("id,y\na,1\n", "id,y\na,1\na,1\n", "truth.csv, line 3: the id 'a' is already"),
        ("id,y\na,1\nb,\n", "id,y\na,1\nb,2\n", "line 3: column 'y' is blank"),
        ("id,y\na.jpg,1\n", "id,y\na,1\n", "none of its ids, such as 'a.jpg'"),
        ("id,y\na,1\n", "id,y\na,\n", "the label is blank for every row"),
        ("key,y\na,1\n", "name,y\na,1\n", "--id"),
        ("id,y\na,1\n", "id,u,v\na,1,2\n", "--target"),
        ("id,u,v\na,1,2\n", "id,y\na,1\n", "no column is named after 'y'"),
        ("id\na\n", "id,y\na,1\n", "no column of predictions"),
        ("id,y\na,0.5\n", "id,y\na,cat\nb,dog\nc,hen\n", "one probability needs two classes"),
        ("id,y\na,hen\n", "id,y\na,cat\n", "names none of the true classes: cat"),
        ("id,y\na,cat\nb,\n", "id,y\na,cat\nb,dog\n", "line 3: column 'y'"),
        ("id,cat,dog\na,1,0\nb,0,1\n", "id,y\na,cat\nb,hen\n", "line 3: the class 'hen' has no"),
        ("id,cat,dog\na,1,0\n", "id,cat,dog\na,1,1\n", "more than one class"),
    ],
)
def test_what_is_unclear_is_refused(score, submission, truth, message):
    assert message in score(submission, truth, status=1)


def one_column(values, header="y"):
    return pd.DataFrame({"id": range(len(values)), header: values})


def first_score(card):
    [scores] = card["scores"].values()
    assert next(iter(scores)) == card["metric"]
    return scores[card["metric"]]["value"]


YES = np.arange(40) % 3 == 0
CHANCE = np.random.default_rng(0).random(40) * 0.7 + 0.3 * YES


@pytest.mark.parametrize("names", [(0, 1), (1.0, 2.0), (-1, 1), ("no", "yes"), (False, True)])
def test_two_classes_score_alike_in_every_form(score, names):
    truth = one_column(np.take(names, YES * 1))
    spelled = [str(name).removesuffix(".0") for name in names]
    wide = one_column(CHANCE, spelled[1]).assign(**{spelled[0]: 1 - CHANCE})
    expected = {
        "auc": roc_auc_score(YES, CHANCE),
        "log_loss": log_loss(YES, CHANCE),
        "f1": f1_score(YES, CHANCE > 0.5),
    }
    for submission in (one_column(CHANCE), one_column(1 - CHANCE, spelled[0]), wide):
        assert score(submission, truth, "--json")["metric"] == "map"
        for metric, value in expected.items():
            card = score(submission, truth, "--json", "--metric", metric)
            assert first_score(card) == pytest.approx(value)
    labels = one_column(np.take(names, (CHANCE > 0.5) * 1))
    card = score(labels, truth, "--json", "--metric", "f1")
    assert first_score(card) == pytest.approx(expected["f1"])


def test_a_class_that_the_truth_lacks_is_a_wrong_answer(score):
    truth = one_column(["cat", "dog", "dog", "owl"])
    card = score(one_column(["Cat", "dog", "hen", "owl"]), truth, "--json")
    assert (card["metric"], first_score(card)) == ("accuracy", 0.75)
    wide = "id,cat,dog,hen\n0,0.3,0.1,0.6\n1,0,1,0\n"
    assert first_score(score(wide, truth[:2], "--json", "--metric", "accuracy")) == 0.5


def test_the_metric_says_whether_whole_numbers_are_classes(score):
    submission, truth = one_column([1, 2, 3, 7]), one_column([1, 2, 3, 3])
    assert first_score(score(submission, truth, "--json")) == 2
    assert first_score(score(submission, truth, "--json", "--metric", "mae")) == 1
    assert first_score(score(submission, truth, "--json", "--metric", "accuracy")) == 0.75
    assert "holds numbers" in score(submission, one_column([0.5] * 4), "--metric", "auc", status=1)
    assert "holds classes" in score(*birds()[:2], "--metric", "mae", status=1)


def test_a_baseline_is_compared_by_the_metric_in_any_form(score, tmp_path):
    truth, baseline = one_column(np.where(YES, "yes", "no")), tmp_path / "baseline.csv"
    one_column(["maybe", *truth["y"][1:]]).to_csv(baseline, index=False)
    options = "--metric", "accuracy", "--baseline", str(baseline)
    found = score(one_column(CHANCE), truth, "--json", *options)["baseline"]["overall"]
    assert found["difference"]["value"] == pytest.approx(np.mean((CHANCE > 0.5) == YES) - 39 / 40)
    assert "accuracy less the baseline's" in score(one_column(CHANCE), truth, *options)


TRACK = """\
storm,name,time,lat,lon,wind
AL012030,Alfa,2030-06-01 00:00,15,-60,40
AL012030,Alfa,2030-06-01 12:00,16,-61,100
AL022030,Bravo,2030-06-01 00:00,25,-40,30
AL022030,Bravo,2030-06-01 12:00,25,-41,30
AL022030,Bravo,2030-06-01 18:00,25,-42,
AL012036,Alfa,2036-06-01 00:00,15,-60,90
"""
WINDS = """\
image_id,storm,time,lat,lon,wind_speed,lower,upper,category,problem,cut
a.nc,alfa,2030-06-01T00:00:00Z,15,-60,43,35,50,TS,,False
a.nc,2030al02,2030-06-01T00:00:00Z,25,-40,34,31,40,TS,,False
b.nc,alfa,2030-06-01T12:00:00Z,16,-61,100,90,110,H3,,True
c.nc,,,,,,,,,no storm of the track is in the image,
"""


def test_predictions_are_scored_against_a_track_with_their_coverage(score):
    late = "d.nc,Bravo,2030-06-01T15:00:00Z,25,-41,30,20,40,TD,,False\n"
    card = score(WINDS + late, TRACK, "--json")
    [(reading, scores)] = card["scores"].items()
    assert reading == "interpolated"
    assert scores["rmse"]["value"] == pytest.approx(np.sqrt(25 / 3))
    assert scores["coverage"]["value"] == pytest.approx(2 / 3)
    assert card["left_out"] == {"problem": ["c.nc"], "no_wind": ["d.nc"]}
    assert "line 2: this row has neither" in score(WINDS.replace(",43,", ",,"), TRACK, status=1)
    assert "line 7: this image and storm come twice" in score(WINDS + late * 2, TRACK, status=1)
    assert "gives no wind" in score(WINDS, TRACK.replace("wind", "pressure"), status=1)


def test_a_storm_under_another_id_is_found_by_its_place(score):
    text = score(WINDS.replace("alfa", "2030152N15300"), TRACK)
    assert "Scored 3 row(s)" in text
    assert "2030152N15300 is taken to be AL012030" in text
    elsewhere = WINDS.replace("alfa", "other").replace(",-6", ",-7")
    assert score(elsewhere, TRACK, "--json")["left_out"]["unknown_storm"] == ["a.nc", "b.nc"]


def test_predictions_are_scored_against_labels_by_image_and_storm(score):
    labels = "image_id,storm,wind\na.nc,Alfa,40\na.nc,AL022030,30\nb.nc,Alfa,100\n"
    card = score(WINDS, labels, "--json")
    assert card["scores"]["wind"]["rmse"]["value"] == pytest.approx(np.sqrt(25 / 3))
    assert card["scores"]["wind"]["coverage"]["value"] == pytest.approx(2 / 3)
    assert card["left_out"] == {"problem": ["c.nc"]}
    assert "several storms" in score(WINDS, "image_id,wind\na.nc,40\n", status=1)


def test_a_baseline_is_paired_within_half_an_hour(score, tmp_path):
    path = tmp_path / "adt.csv"
    path.write_text(
        "storm,time,wind\nAL012030,2030-06-01 00:30,50\nAL012030,2030-06-01 11:50,90\n"
        "AL012030,2030-06-01 12:00,-99\nAL022030,2030-06-01 00:31,30\n"
    )
    found = score(WINDS, TRACK, "--baseline", str(path), "--json")["baseline"]
    assert (found["overall"]["rows"], found["unpaired"]) == (2, 1)
    assert found["overall"]["difference"]["value"] == pytest.approx(np.sqrt(4.5) - 10)
    biases = {name: each["baseline"]["bias"]["value"] for name, each in found["categories"].items()}
    assert biases == {"TS": 10, "H3": -10}
    assert "no estimate for 1 scored row(s)" in score(WINDS, TRACK, "--baseline", str(path))
    labels = "image_id,wind\nb.nc,100\n"
    lone = "\n".join(line for line in WINDS.splitlines() if not line.startswith("a.nc"))
    found = score(lone.replace("alfa", "2030al01"), labels, "--baseline", str(path), "--json")[
        "baseline"
    ]
    assert found["overall"]["difference"]["value"] == -10
    path.write_text("storm,time,wind\nAL092030,2030-06-01,50\n")
    assert "its storms are AL092030" in score(WINDS, TRACK, "--baseline", str(path), status=1)


def test_a_second_submission_is_paired_by_id(score, tmp_path):
    path = tmp_path / "other.csv"
    path.write_text("id,guess\nc,70\nb,\na,30\n")
    tables = "id,wind\na,41\nb,50\nc,71\n", "id,wind\na,40\nb,50\nc,70\n"
    found = score(*tables, "--baseline", str(path), "--json")["baseline"]
    assert found["overall"]["difference"]["value"] == pytest.approx(1 - np.sqrt(50))
    assert list(found["categories"]) == ["TS", "H1"]

    submission, truth, _ = birds()
    submission.iloc[::-1, ::-1].to_csv(path, index=False)
    found = score(submission, truth, "--baseline", str(path), "--json")["baseline"]
    assert found["overall"]["difference"] == {"value": 0, "interval": [0, 0]}
    assert not found["categories"]


def test_real_adt_estimates_tie_with_themselves_and_are_low_in_category_5(score, real_data):
    adt = real_data / "best-track" / "adt.csv"
    card = score(adt, real_data / "best-track", "--baseline", str(adt), "--json")
    assert card["resampled"] == {"unit": "storm", "count": 13}
    assert card["baseline"]["overall"]["difference"]["value"] == 0
    assert card["baseline"]["categories"]["H5"]["baseline"]["bias"]["value"] < 0
