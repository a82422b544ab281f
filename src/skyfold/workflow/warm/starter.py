"""The run's handle on the warm process."""

import atexit
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from skyfold.workflow.job import Job

_HERE = Path(__file__).parent
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_PRELOADED = {"pandas": "pandas", "pyarrow": "pyarrow.dataset", "scikit-learn": "sklearn.svm"}


class Starter:
    def __init__(self) -> None:
        self._socket: str | None = None

    def warm_up(self, due: Iterable[Job]) -> None:
        """Import, in the background, the slow libraries that these jobs use."""
        # Elsewhere than on Linux, system libraries do not survive a fork.
        if self._socket or sys.platform != "linux":
            return
        used = {key.removeprefix("library ") for job in due for key in job.basis}
        modules = [module for library, module in _PRELOADED.items() if library in used]
        folder = tempfile.mkdtemp(prefix="skyfold-", dir="/tmp")  # a socket's path must be short
        self._socket = f"{folder}/socket"
        with socket.create_server(self._socket, family=socket.AF_UNIX, backlog=1024) as listener:
            server = subprocess.Popen(
                [sys.executable, "-P", _HERE / "server.py", str(listener.fileno()), *modules],
                stdin=subprocess.PIPE,
                pass_fds=[listener.fileno()],
                env={**os.environ, **_ONE_THREAD},
                start_new_session=True,  # so that Ctrl-C reaches jobs through their clients
            )
        atexit.register(server.communicate)

    def interpreter(self, job: Job) -> list[str]:
        """What to put before a job's script. Networks choose their own threads, so start cold."""
        if self._socket and "library torch" not in job.basis:
            return [sys.executable, "-I", "-S", str(_HERE / "client.py"), self._socket]
        return [sys.executable, "-P"]
