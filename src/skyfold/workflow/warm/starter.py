"""The run's handle on the warm process."""

import atexit
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from skyfold.workflow.job import Job

_HERE = Path(__file__).parent
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_ONE_THREAD["JE_ARROW_MALLOC_CONF"] = "background_thread:false"
_LIBRARIES = {"pandas": "pandas", "pyarrow": "pyarrow.dataset", "scikit-learn": "sklearn.svm"}
"""What jobs import only as they run, by the library in their basis."""


class Starter:
    def __init__(self) -> None:
        self._server: subprocess.Popen[bytes] | None = None
        self._socket = ""

    def warm_up(self, due: Iterable[Job]) -> None:
        """Import, in the background, the code that these jobs use."""
        modules = []
        for job in filter(_can_fork, due):
            modules.append(f"skyfold.workflow.stages.{job.rule}")
            for key in job.basis:
                kind, _, name = key.partition(" ")
                if kind == "function":
                    modules.append(name.partition(":")[0])
                elif kind == "library" and name in _LIBRARIES:
                    modules.append(_LIBRARIES[name])
        self.preload(dict.fromkeys(modules))

    def preload(self, modules: Iterable[str]) -> None:
        # Elsewhere than on Linux, system libraries do not survive a fork.
        if sys.platform == "linux":
            self._server = self._server or self._start()
            assert self._server.stdin
            with suppress(BrokenPipeError):  # If it has died, jobs start cold.
                self._server.stdin.write(" ".join(modules).encode() + b"\n")

    def interpreter(self, job: Job | None = None) -> list[str]:
        """What to put before a script."""
        if self._server and self._server.poll() is None and (not job or _can_fork(job)):
            return [sys.executable, "-I", "-S", str(_HERE / "client.py"), self._socket]
        return [sys.executable, "-P"]

    def _start(self) -> subprocess.Popen[bytes]:
        folder = tempfile.mkdtemp(prefix="skyfold-", dir="/tmp")  # a socket's path must be short
        self._socket = f"{folder}/socket"
        with socket.create_server(self._socket, family=socket.AF_UNIX, backlog=1024) as listener:
            server = subprocess.Popen(
                [sys.executable, "-P", _HERE / "server.py", str(listener.fileno())],
                bufsize=0,
                stdin=subprocess.PIPE,
                pass_fds=[listener.fileno()],
                env={**os.environ, **_ONE_THREAD},
                start_new_session=True,  # so that Ctrl-C reaches jobs through their clients
            )
        atexit.register(server.communicate)
        return server


def _can_fork(job: Job) -> bool:
    """CUDA does not work in a fork of a process that has so much as looked for a GPU."""
    return "library torch" not in job.basis
