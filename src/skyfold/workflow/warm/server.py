"""The warm process: `server.py LISTENING_FD MODULE...`. It ends when its stdin closes."""

import importlib
import os
import runpy
import select
import shutil
import signal
import socket
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from typing import NoReturn


def serve(listener: socket.socket) -> None:
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        client, _ = listener.accept()
        if not os.fork():
            listener.close()
            _run_job(client)
        client.close()
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    # The run is over, perhaps killed. Its jobs, which are this process's group, end with it.
    shutil.rmtree(Path(listener.getsockname()).parent)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.killpg(0, signal.SIGTERM)
    with suppress(ChildProcessError):
        while True:
            os.wait()


def _run_job(client: socket.socket) -> NoReturn:
    def end_with_client() -> None:
        client.recv(1)
        os._exit(1)

    status = 1
    try:
        message, streams, _, _ = socket.recv_fds(client, 1 << 16, 2)
        os.dup2(streams[0], 1)
        os.dup2(streams[1], 2)
        threading.Thread(target=end_with_client, daemon=True).start()
        sys.argv = list(map(os.fsdecode, message.split(b"\0")))
        runpy.run_path(sys.argv[0], run_name="__main__")
        sys.stdout.flush()
        status = 0
    except Exception:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            client.send(bytes([status]))
        os._exit(status)


if __name__ == "__main__":
    for module in sys.argv[2:]:
        importlib.import_module(module)
    serve(socket.socket(fileno=int(sys.argv[1])))
