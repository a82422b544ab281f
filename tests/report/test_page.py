"""The reports of one run with four unlike tasks, as a browser shows them."""

import json
import re
import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest
from projects import ROOT, Project
from report.pages import ODD_NAMES, ODD_TASK, SCRIPT, TASKS
from sklearn.metrics import precision_recall_fscore_support

from skyfold.cyclone.scale import LOWER_BOUNDS, category
from skyfold.report.first_screen import MEANINGS
from skyfold.report.storms import extreme_cases, intensity_curves
from skyfold.wording import number

pytestmark = pytest.mark.xdist_group("report")

NEW = ["new plants", "new storms", "new birds"]


def metrics_of(results, task):
    return json.loads((results / task / "metrics.json").read_text())


@pytest.mark.parametrize("name", TASKS + NEW)
def test_the_page_draws_itself_with_no_request_and_no_script(page, name):
    found = page(name)
    assert (found["requests"], found["ran"], found["brokenLinks"]) == ([], False, [])
    charts = [chart for section in found["sections"].values() for chart in section["charts"]]
    assert charts and all(charts)


@pytest.mark.parametrize("task", TASKS)
def test_the_page_has_its_tasks_name_and_is_small(page, results, task):
    assert page(task)["heading"] == task
    assert (results / task / "report.html").stat().st_size < 2_000_000


@pytest.mark.parametrize("task", TASKS)
def test_the_first_screen_says_how_good_how_sure_and_how_leaky(page, results, task):
    metrics, answers = metrics_of(results, task), page(task)["sections"]["answers"]
    headline, metric = metrics["headline"], metrics["headline"]["metric"]
    finest = list(metrics["schemes"].values())[-1]["ensemble"][metric]["value"]
    leak = number(finest, metric) if task != ODD_TASK else "Not measured"
    scores = [number(value, metric) for value in (headline["value"], *headline["interval"])]
    for text in (*scores, leak, *metrics["notes"]):
        assert text in answers["text"]
    assert MEANINGS[metric] in answers["text"]
    assert not any(term in answers["text"] for term in ("leakier", "recipe", "shipped"))
    assert answers["bottom"] < 800


def test_the_first_screen_has_a_guess_to_beat_and_warns_of_few_storms(page, results):
    sections = page("storms")["sections"]
    text = sections["answers"]["text"]
    rows = pd.read_parquet(results / "storms" / "folds.parquet")
    others = rows["storm"].map(lambda storm: rows["y"][rows["storm"] != storm].mean())
    assert f"every time scores {number(((others - rows['y']) ** 2).mean() ** 0.5)} kt" in text
    _, held_out, *_, test = sections["answers"]["rows"]
    assert (held_out[-1], test[-1]) == ("3 storms", "1 storm")
    assert "rests on only 3 storms" in text and "test score rests on only 1 storm," in text
    metrics = metrics_of(results, "storms")
    (low, high), test = metrics["headline"]["interval"], metrics["test"]["rmse"]["value"]
    assert ("than the whole interval" in text) == (not low <= test <= high)
    assert not any("flock" in section["text"] for section in sections.values())


@pytest.mark.parametrize("name", TASKS + NEW)
@pytest.mark.parametrize("medium", ["wide", "phone", "A4", "Letter"])
def test_nothing_is_cut_or_too_small_to_read(page, name, medium):
    found = page(name)["fits"][medium]
    assert (found["cut"], found["crowded"], found["overflows"]) == ([], [], False)
    assert found["smallestText"] >= 9.99
    assert found["loose"] == 0 or medium in ("wide", "phone")


def test_a_gap_that_may_be_chance_is_not_called_false_hope(page):
    text = page("plants")["sections"]["answers"]["text"]
    assert ("may be chance" in text or "no better" in text) and "false hope" not in text


def test_each_category_and_class_says_how_many_storms_or_days_have_it(page, results):
    def shown(counts):
        return [f"only {count}" if count else "0" for count in counts]

    frames = pd.read_parquet(results / "storms" / "folds.parquet")
    storms = frames.groupby(category(frames["y"]))["storm"].nunique()
    rows = page("storms")["sections"]["confusion"]["rows"]
    assert [row[2] for row in rows[9:16]] == shown(storms.get(name, 0) for name in LOWER_BOUNDS)
    assert all(row[2].startswith("only ") for row in rows[17:])
    days = pd.read_parquet(results / "birds" / "folds.parquet").groupby("label")["day_unit"]
    rows = page("birds")["sections"]["confusion"]["rows"][-9:]
    assert [row[2] for row in rows] == shown(days.nunique()[row[0]] for row in rows)


def test_the_worst_frames_have_a_time_and_a_mark_on_their_curve(page):
    sections = page("storms")["sections"]
    cases = sections["cases"]["rows"][1:]
    assert sorted(row[0] for row in cases) == sorted(sections["intensity"]["marks"])
    assert {row[1] for row in cases} == {"tr0", "tr1", "tr2", "te0"}
    # The frames are three hours apart.
    assert [row[3] for row in cases] == [f"day {int(row[2][-3:]) / 8:.1f}" for row in cases]


def test_a_storm_that_is_wrong_throughout_is_among_the_cases_and_the_curves():
    frames = pd.DataFrame({"storm": np.arange(300) // 10, "time": 1e9 + np.arange(300) * 3600})
    wind = 50 + np.where(frames["storm"] == 7, 20, 30 * (frames.index % 10 == 0))
    frames = frames.assign(y=50.0, wind=wind, lower=0, upper=99)
    worst = extreme_cases(frames, frames["storm"])["Worst"].assign(mark="1")
    assert 7 in set(worst["storm"]) and set(worst["date"].dt.year) == {2001}
    curves = intensity_curves(frames, worst)
    assert len(curves) == 12 and curves[0].storm == 7
    assert sum(len(each.chart.marks) for each in curves) == len(worst)


def test_simulated_data_is_called_simulated_beside_every_score(page):
    for name, section in page("storms")["sections"].items():
        assert ("simulated" in section["text"]) == (name not in ("importance", "drift", "flow"))
    assert not any(
        "simulated" in section["text"] for section in page("plants")["sections"].values()
    )


def test_users_text_stays_text(page):
    sections = page(ODD_TASK)["sections"]
    assert set(ODD_NAMES) <= {row[0] for row in sections["confusion"]["rows"]}
    assert set(ODD_NAMES[:6]) <= {row[0] for row in sections["importance"]["rows"]}
    assert [row[0] for row in page("plants")["sections"]["variants"]["rows"]][1:] == [
        "default",
        SCRIPT,
    ]


def test_storms_show_curves_and_frames_though_no_map_was_kept(page, results):
    assert not list((results / "storms").glob("maps/*"))
    sections = page("storms")["sections"]
    assert len(sections["intensity"]["charts"]) == 3 + 1
    assert len(sections["cases"]["images"]) == 3 * (3 + 3 + 3)
    assert min(sections["cases"]["images"]) > 100
    rows = pd.read_parquet(results / "storms" / "folds.parquet").set_index("id")
    errors = pd.read_parquet(results / "storms" / "oof.parquet").set_index("image_id")["wind_speed"]
    errors = (errors - rows["y"]).abs()
    _, worst, test, best = re.split("\n(?:Worst|Best) [a-z-]+ frames\n", sections["cases"]["text"])
    assert errors.idxmax() in worst and errors.idxmin() in best
    labels = pd.read_csv(results.parent / "storms" / "test_set_labels.csv", index_col=0)
    estimates = pd.read_csv(results / "storms" / "submission.csv", index_col=0)
    assert (estimates["wind_speed"] - labels["Wind Speed"]).abs().idxmax() in test
    by_storm = ((errors**2).groupby(rows["storm"]).mean() ** 0.5).sort_values(ascending=False)
    assert [row[::2] for row in sections["units"]["rows"][1:]] == [
        [storm, number(rmse)] for storm, rmse in by_storm.items()
    ]


def test_birds_show_curves_tracks_and_the_scores_that_scikit_learn_gives(page, results):
    sections = page("birds")["sections"]
    assert len(sections["classes"]["charts"]) == 9 * 4
    assert "drift" not in sections
    assert "Pure chance" in sections["answers"]["text"]
    chances = pd.read_parquet(results / "birds" / "oof.parquet").set_index("track_id")
    labels = pd.read_parquet(results / "birds" / "folds.parquet")["label"]
    expected = precision_recall_fscore_support(
        labels, chances.idxmax(axis=1), labels=chances.columns, zero_division=np.nan
    )
    assert [row[3:6] for row in sections["confusion"]["rows"][-9:]] == [
        [f"{value:.2f}".replace("nan", "–") for value in line]
        for line in zip(*expected[:3], strict=True)
    ]


def test_a_matrix_of_many_classes_merges_the_rare_ones_and_loses_no_row(page):
    matrix = page(ODD_TASK)["sections"]["confusion"]["rows"][1:18]
    assert matrix[-1][0] == "24 others"
    assert sum(int(cell or 0) for row in matrix for cell in row[1:]) == 470


def test_the_features_that_matter_and_those_that_shifted_come_first(page):
    sections = page("plants")["sections"]
    assert [row[0] for row in sections["importance"]["rows"][1:]] == [
        "light",
        "water",
        "soil",
        "noise",
    ]
    shifted = {row[0].split()[0]: row[1] for row in sections["drift"]["rows"][1:3]}
    assert shifted == {"water": "1.00", "soil": "1.00"}
    assert SCRIPT in sections["drift"]["text"]


def test_run_times_are_those_of_the_logs(page, results):
    logs = (results / "plants" / "logs" / "fit_model").rglob("*.log")
    seconds = [json.loads(path.read_text().partition("cost: ")[2])["seconds"] for path in logs]
    stages = {row[0].split()[0]: row[1:3] for row in page("plants")["sections"]["flow"]["rows"][1:]}
    assert stages["oof"] == [str(len(seconds)), f"{sum(seconds):.1f}"]
    assert "maps" not in stages


def test_an_edit_to_a_template_makes_the_report_due_and_nothing_else(project, tmp_path):
    for name in ("src", "scripts", "config", "rules"):
        # With their bytecode, which spares compiling them again.
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "Snakefile", tmp_path)
    with (tmp_path / "src/skyfold/report/templates/style.css").open("a") as style:
        style.write("h1 { color: red; }\n")
    edited = Project(project.folder, {"PYTHONPATH": str(tmp_path / "src")})
    reasons = {
        line.strip() for line in edited.run("--dry-run").stdout.splitlines() if line[0] == " "
    }
    assert reasons == {"report: write report, because the page's template changed"}


@pytest.mark.parametrize("way", ["run", "snakemake"])
def test_snakemake_gathers_the_pages_in_its_own_report(project, way):
    getattr(project, way)("--report", f"{way}.zip")
    with zipfile.ZipFile(project.folder / f"{way}.zip") as archive:
        pages = [name for name in archive.namelist() if "/data/" in name and name.endswith(".html")]
    assert len(pages) == len(TASKS)
