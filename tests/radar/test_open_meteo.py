import json
import threading
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from skyfold.errors import InputError
from skyfold.radar import read_weather
from skyfold.radar.open_meteo import fetch_archive

GOOD = json.dumps(
    {
        "utc_offset_seconds": 0,
        "hourly_units": {"time": "iso8601", "wind_speed_10m": "km/h"},
        "hourly": {"time": ["2023-09-05T00:00"], "wind_speed_10m": [18.0]},
    }
).encode()
BROKEN_OFF = GOOD[:40] + b"Unexpected error while streaming data: timeoutReached"
BUSY = b'{"reason": "Too many concurrent requests", "error": true}'


class Archive(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.queries.append(dict(parse_qsl(urlsplit(self.path).query)))
        reply = self.server.replies.pop(0)
        if reply == "stall":
            self.server.finished.wait()
        elif reply != "hang up":
            self.send_response(reply[0])
            self.end_headers()
            self.wfile.write(reply[1])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Archive) as server:
        server.queries, server.finished = [], threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.finished.set()
        server.shutdown()


def fetch(server, *replies, timeout=30):
    server.replies = list(replies)
    url = f"http://127.0.0.1:{server.server_port}/v1/archive?apikey=made-up"
    days = date(2023, 9, 5), date(2024, 4, 30)
    return fetch_archive(6.8, 53.45, *days, url, timeout=timeout, first_wait=0)


def test_asks_once_and_the_reply_can_be_read(server, tmp_path):
    (tmp_path / "archive.json").write_bytes(fetch(server, (200, GOOD)))
    assert read_weather([], [tmp_path / "archive.json"])["wind_speed"].tolist() == [5]
    [query] = server.queries
    assert len(query.pop("hourly").split(",")) == 14
    assert query == {
        "apikey": "made-up",
        "latitude": "53.4500",
        "longitude": "6.8000",
        "start_date": "2023-09-05",
        "end_date": "2024-04-30",
        "timezone": "GMT",
    }


def test_retries_what_may_pass(server):
    assert fetch(server, (503, b""), (429, b"{}"), "hang up", (200, GOOD)) == GOOD
    assert fetch(server, (200, BROKEN_OFF), (200, BUSY), (200, GOOD[:-9]), (200, GOOD)) == GOOD


@pytest.mark.parametrize(
    ("replies", "message"),
    [
        ([(400, b'{"error": true, "reason": "Bad date"}')], r"Open-Meteo: Bad date \(HTTP 400\)"),
        ([(502, b"<html>")] * 5, "after 5 attempts: Bad Gateway"),
        ([(200, b"<html>Sign in at /?apikey=made-up")] * 5, "not JSON.*Sign in"),
        ([(200, BROKEN_OFF)] * 5, "after 5 attempts: Unexpected error .* timeoutReached$"),
        ([(200, BUSY)] * 5, "after 5 attempts: Too many concurrent requests$"),
        ([(200, b'{"error": true, "reason": "Invalid date"}')], "Open-Meteo: Invalid date$"),
    ],
)
def test_clear_errors(server, replies, message):
    with pytest.raises(InputError, match=message) as caught:
        fetch(server, *replies)
    assert len(server.queries) == len(replies)
    assert "made-up" not in str(caught.value)


def test_a_silent_server_times_out(server):
    with pytest.raises(InputError, match="after 5 attempts: timed out"):
        fetch(server, *["stall"] * 5, timeout=0.05)
