import hashlib
import io
import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import pandas as pd
import pytest
from PIL import Image
from projects import BIN
from typer.testing import CliRunner

from skyfold import web
from skyfold.cli.app import app
from skyfold.cli.downloads import server as settings
from skyfold.layouts.nasa import Nasa
from skyfold.layouts.staging import Staging

BERYL = "Atlantic_Finals_Dataset/Beryl/2024al02_4kmirimg_202407021900.jpg"
MILTON = "Atlantic_Finals_Dataset/Milton/2024al14_4kmirimg_202410070811.jpg"


def jpeg(shade):
    buffer = io.BytesIO()
    Image.new("L", (366, 366), shade).save(buffer, "JPEG")
    return buffer.getvalue()


def nasa_files(frames_per_storm=2):
    files = {}
    for split, stem, storms in (("train", "training", "abc"), ("test", "test", "xy")):
        rows = [(f"{s}_{n:03}", s, n) for s in storms for n in range(frames_per_storm)]
        features = "".join(f"{name},{storm},{1800 * n},1\r\n" for name, storm, n in rows)
        labels = "".join(f"{name},{30 + n}\r\n" for name, _, n in rows)
        header = "Image ID,Storm ID,Relative Time,Ocean\r\n"
        files[f"{stem}_set_features.csv"] = (header + features).encode()
        files[f"{stem}_set_labels.csv"] = f"Image ID,Wind Speed\r\n{labels}".encode()
        files |= {f"{split}/{name}.jpg": jpeg(20 * n) for name, _, n in rows}
    return files


def ioai_files():
    return {
        "train.csv": f"Filename,WindSpeed\n{Path(BERYL).name},145\n".encode(),
        "test.csv": f"Filename\n{Path(MILTON).name}\n".encode(),
        "sample_submission.csv": f"Filename,WindSpeed\n{Path(MILTON).name},75\n".encode(),
        BERYL: jpeg(10),
        MILTON: jpeg(20),
    }


def git_tree(files):
    entries = [
        {"path": name, "sha": hashlib.sha1(b"blob %d\0" % len(body) + body).hexdigest()}
        for name, body in files.items()
    ]
    return json.dumps({"tree": entries, "truncated": False}).encode()


class Mirror(BaseHTTPRequestHandler):
    """Serves `files`, after the `faults` that are queued for a name."""

    def do_GET(self):
        server, name = self.server, unquote(self.path).removeprefix("/the data/")
        server.requests.append(name)
        body = server.files.get(name, b"")
        status = 200 if name in server.files else 404
        fault = server.faults[name].pop(0) if server.faults.get(name) else None
        if not self.headers["User-Agent"].startswith("skyfold/"):
            fault = 403
        if isinstance(fault, int):
            status = fault
        elif isinstance(fault, bytes):
            body = fault
        self.send_response(status)
        if status == 429:
            self.send_header("Retry-After", server.retry_after)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault in ("cut", "stall") else body)
        if fault == "stall":
            server.stalled.set()
            server.finished.wait()

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}/the data"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(settings, "FIRST_WAIT", 0)
    with Server(("127.0.0.1", 0), Mirror) as server:
        server.files, server.faults, server.requests = nasa_files(), {}, []
        server.retry_after = "0"
        server.stalled, server.finished = threading.Event(), threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.finished.set()
        server.shutdown()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def fetch(server, folder):
    def call(*options, dataset="nasa", status=0):
        server.requests.clear()
        words = ["fetch", dataset, str(folder), "--source", server.url, *options]
        done = CliRunner().invoke(app, words, catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.output

    return call


def contents(folder):
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return {name: (folder / name).read_bytes() for name in names if not name.startswith(".fetch")}


def images_requested(server):
    return {name for name in server.requests if name.endswith(".jpg")}


def test_a_fetch_is_an_exact_copy_and_a_rerun_gets_no_image(fetch, server, folder):
    assert "6 training frame(s) of 3 storm(s)" in fetch()
    assert contents(folder) == server.files
    assert "replaced" not in fetch()
    assert not images_requested(server)


def test_a_few_storms_make_a_data_set_that_can_grow(fetch, server, folder, tmp_path):
    fetch("--storms", "1")
    dataset = Nasa().read({"layout": "nasa", "data": folder}, Staging(tmp_path / "results"))
    assert dataset.splits["train"].rows["id"].tolist() == ["a_000", "a_001"]
    assert dataset.splits["test"].labels["label"].tolist() == [30, 31]
    assert len(images_requested(server)) == 4
    assert "replaced" not in fetch()
    assert len(images_requested(server)) == 6
    assert contents(folder) == server.files


def test_passing_faults_are_retried(fetch, server, folder, monkeypatch):
    monkeypatch.setattr(settings, "TIMEOUT", 0.5)
    server.faults = {
        "training_set_labels.csv": [503, "cut"],
        "train/a_000.jpg": [429, b"<html>Busy</html>", jpeg(0)[:-200]],
        "train/b_000.jpg": ["stall"],
    }
    fetch()
    assert contents(folder) == server.files


@pytest.mark.parametrize(("asked", "second"), [("soon", 2), ("7", 7), ("3600", 60)])
def test_waits_double_unless_the_server_asks_for_more(fetch, server, monkeypatch, asked, second):
    waits = []
    monkeypatch.setattr(settings, "FIRST_WAIT", 1)
    monkeypatch.setattr(web.Client, "_sleep", lambda _, seconds: waits.append(seconds))
    server.faults, server.retry_after = {"train/a_000.jpg": [503, 429, 408, "cut"]}, asked
    fetch()
    assert waits == [1, second, 4, 8]


def test_a_killed_fetch_leaves_only_whole_files_and_resumes(fetch, server, folder):
    server.faults = {"test/y_001.jpg": ["stall"]}
    command = [BIN / "skyfold", "fetch", "nasa", folder, "--source", server.url]
    with subprocess.Popen(command) as process:
        try:
            assert server.stalled.wait(120)
            assert "another fetch is writing" in fetch(status=1)
        finally:
            process.kill()
    left = {name: body for name, body in contents(folder).items() if "/.draft." not in name}
    assert left and left.items() < server.files.items()
    assert not any(name.endswith(".csv") for name in left)
    fetch()
    assert not images_requested(server) & left.keys()
    assert contents(folder) == server.files


def test_changed_files_are_mended_and_what_they_held_is_kept(fetch, server, folder):
    fetch()
    changes = {
        "train/a_000.jpg": jpeg(0)[:-200],
        "train/b_000.jpg": jpeg(99),
        "training_set_labels.csv": b"my own labels",
    }
    for name, body in changes.items():
        (folder / name).write_bytes(body)
    text = fetch()
    assert contents(folder) == server.files
    assert all(f"{name} differed" in text for name in changes)
    assert set(contents(folder / ".fetch" / "replaced").values()) == set(changes.values())


def test_a_missing_image_fails_the_command_but_leaves_usable_tables(fetch, server, folder):
    del server.files["train/b_001.jpg"]
    text = fetch(status=1)
    assert "train/b_001.jpg" in text and "HTTP 404" in text
    assert server.requests.count("train/b_001.jpg") == 1
    for name in ("training_set_features.csv", "training_set_labels.csv"):
        ids = set(pd.read_csv(folder / name)["Image ID"])
        assert ids == {"a_000", "a_001", "b_000", "c_000", "c_001"}


def test_a_server_that_stops_answering_ends_the_fetch(fetch, server, folder):
    server.files = nasa_files(frames_per_storm=8)
    server.faults = {name: [403] for name in server.files if name.startswith("train/")}
    assert "no image is arriving" in fetch(status=1)
    assert not list(folder.glob("*.csv"))


def test_only_the_test_labels_may_be_absent(fetch, server):
    del server.files["test_set_labels.csv"]
    assert "no test_set_labels.csv" in fetch()
    del server.files["training_set_labels.csv"]
    assert "error: training_set_labels.csv from 127.0.0.1" in fetch(status=1)


def test_listed_hashes_are_checked(fetch, server, folder):
    server.files = ioai_files() | {"tree.json": git_tree(ioai_files())}
    server.faults = {BERYL: [jpeg(99)] * web.ATTEMPTS}
    assert "hash" in fetch(dataset="ioai", status=1)
    assert BERYL not in contents(folder)
    fetch(dataset="ioai")
    assert contents(folder) == ioai_files()


@pytest.mark.parametrize("reply", [403, b"<html></html>"])
def test_without_a_list_of_hashes_the_fetch_says_so_and_goes_on(fetch, server, folder, reply):
    server.files, server.faults = ioai_files() | {"tree.json": b""}, {"tree.json": [reply]}
    assert "No list of hashes" in fetch(dataset="ioai")
    assert contents(folder) == ioai_files()


@pytest.mark.parametrize("name", ["../../out", "/out", "..\\..\\out", "../.fetch/out", "C:out"])
def test_a_name_from_the_server_cannot_leave_the_folder(fetch, server, name):
    server.files["training_set_features.csv"] += f"{name},a,9,1\r\n".encode()
    assert "not a plain file name" in fetch(status=1)
    assert not any("out" in request for request in server.requests)


def test_nothing_is_written_through_a_link_or_over_a_folder(fetch, folder, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (folder / "test" / "x_000.jpg" / "notes").mkdir(parents=True)
    (folder / "train").symlink_to(tmp_path / "elsewhere")
    assert "a link leads out" in fetch(status=1)
    assert not contents(tmp_path / "elsewhere")
    (folder / "train").unlink()
    assert "a folder is in the place" in fetch(status=1)
    assert (folder / "test" / "x_000.jpg" / "notes").exists()


def test_a_source_must_be_a_web_address(fetch, folder):
    assert "http://" in fetch("--source", "some/folder", status=1)
    assert not folder.exists()
