"""The whole published method on simulated tracks, with weather from a local archive."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
import pytest
from projects import Project, rules

import skyfold
from skyfold.demo.tracks import write_tracks

pytestmark = pytest.mark.xdist_group("published birds")


class Archive(BaseHTTPRequestHandler):
    """Has every hour that is asked for, but nine o'clock."""

    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        self.server.queries.append(query)
        hours = pd.date_range(query["start_date"], query["end_date"] + " 23:00", freq="h")
        hours = hours[hours.hour != 9]
        hourly = {
            "time": list(hours.strftime("%Y-%m-%dT%H:%M")),
            "wind_speed_10m": list(5 + hours.hour),
            "wind_direction_10m": list(10 * hours.day),
        }
        units = {"time": "iso8601", "wind_speed_10m": "km/h", "wind_direction_10m": "°"}
        self.send_response(200)
        self.end_headers()
        reply = {"utc_offset_seconds": 0, "hourly_units": units, "hourly": hourly}
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    write_tracks(folder, train=240, test=80, days=3)
    with HTTPServer(("127.0.0.1", 0), Archive) as server:
        server.queries = []
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        task = {
            "layout": "aicup",
            "data": ".",
            "recipe": "published",
            "site": {"lon": 6.8, "lat": 53.45},
            "weather": {
                "archive": True,
                "archive_url": f"http://127.0.0.1:{server.server_port}/?apikey=hush",
            },
            "schemes": ["day"],
            "every_model": {"trees": 4, "rate": 0.5, "depth": 3, "seeds": [0]},
            "variants": {
                "threshold": {"two_stage": {"threshold": 0.5}, "blend": "grid"},
                "pseudo": {"use": ["lightgbm"], "models": {"lightgbm": {"pseudo_label": 0.6}}},
            },
        }
        project = Project(folder, {"no_proxy": "127.0.0.1"}).configure(task)
        project.queries = server.queries
        try:
            project.said = project.run("ensemble", "submit").stdout
            yield project
        finally:
            server.shutdown()


def test_it_scores_above_chance_and_counts_the_hours_without_weather(project):
    assert project.metrics["headline"]["value"] > 2 / 9
    assert project.metrics["hours_without_weather"]["train"] > 0
    assert "Hours without weather" in project.said and "on simulated data" in project.said


def test_the_manifest_does_not_give_the_archives_key_away(project):
    assert "hush" not in (project.results / "manifest.json").read_text()


def test_variants_share_models_and_come_out_as_one_table(project):
    assert len([job for job in project.logs() if job.startswith("fit_model")]) == 5
    table = pd.read_csv(project.results / "variants.csv")
    assert table["variant"].tolist() == ["published", "threshold", "pseudo"]
    assert table["difference"].to_numpy() == pytest.approx(table["score"] - table["score"][0])
    assert (table["difference_low"] < table["difference_high"])[1:].all()


def test_a_lone_track_gets_the_score_that_it_has_in_the_batch(project):
    submission = pd.read_csv(project.results / "submission.csv", index_col=0)
    track = pd.read_csv(project.folder / "test.csv")[-1:]
    lone = skyfold.Model(project.results / "model").predict(track)[submission.columns]
    assert np.abs(lone.to_numpy() - submission.loc[track["track_id"]].to_numpy()).max() < 1e-6


def test_new_test_rows_refit_only_pseudo_labelling_and_the_archive_is_not_asked_again(project):
    test = pd.read_csv(project.folder / "test.csv", dtype=str)
    test.drop(index=len(test) // 2).to_csv(project.folder / "test.csv", index=False)
    ran = project.jobs_run_by(lambda: project.run("oof"))
    [refitted] = [job for job in ran if job.startswith("fit_model")]
    assert "variant" in refitted and "fetch_weather" not in rules(ran)
    assert len(project.queries) == 2
