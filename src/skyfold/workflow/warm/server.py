"""The warm process: `server.py LISTENING_FD`. It imports what stdin names, until that closes."""

import gc
import importlib
import io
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
    while _import_until_called(listener):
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


def _import_until_called(listener: socket.socket) -> bool:
    while sys.stdin in select.select([listener, sys.stdin], [], [])[0]:
        # Unbuffered, or `select` would not see a second line.
        if not (line := io.FileIO(0, closefd=False).readline()):
            return False
        for module in line.decode().split():
            # A job that needs a broken module imports it again, and shows the fault.
            with suppress(Exception):
                importlib.import_module(module)
        gc.freeze()
    return True


def _run_job(client: socket.socket) -> NoReturn:
    def end_with_client() -> None:
        client.recv(1)
        os._exit(1)

    status = 1
    try:
        message, streams, _, _ = socket.recv_fds(client, 1 << 16, 3)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
        gc.enable()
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
    gc.disable()  # Imports make little garbage, and looking for it takes a fifth of their time.
    serve(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)  # The run waits for this, and unloading the libraries is slow.
