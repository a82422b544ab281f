"""`skyfold fetch` from a server on this machine, against plain requests on eight threads."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing import get_context
from pathlib import Path

import httpx

from benchmarks import floors
from benchmarks.harness import command, seconds, show
from benchmarks.speed_cases import grey_frames


class _Files(SimpleHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def log_message(self, *_: object) -> None:
        pass


def _plain_loop(address: str, served: Path, copy: Path) -> None:
    copy.mkdir()
    with httpx.Client(base_url=address) as client, ThreadPoolExecutor(8) as pool:

        def get(path: Path) -> None:
            (copy / path.name).write_bytes(client.get(path.relative_to(served).as_posix()).content)

        list(pool.map(get, served.rglob("*.*")))


def fetch(folder: Path) -> None:
    for size in (80, 2000):
        served = folder / f"served{size}"
        grey_frames(served, size)
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=served)) as server:
            serving = get_context("fork").Process(target=server.serve_forever, daemon=True)
            serving.start()
            address = f"http://127.0.0.1:{server.server_port}"
            took = command(folder, "skyfold", "fetch", "nasa", size, "--source", address)
            least = seconds(partial(_plain_loop, address, served, folder / f"plain{size}"))
            serving.terminate()
        show(f"fetch {size:,} training frames", took, "floor", least + floors.importing("httpx"))
