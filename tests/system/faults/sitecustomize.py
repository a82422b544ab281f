"""On PYTHONPATH, strikes the jobs named in FAULTS, once each, as they publish their output."""

import errno
import json
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path


def fill_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def kill_process():
    """As the kernel does when memory runs out."""
    os.kill(os.getpid(), signal.SIGKILL)


def kill_allocation():
    """Snakemake on the node dies too, so nothing is tidied up."""
    import psutil

    job = os.environ["SLURM_JOB_ID"]
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.pid != os.getpid() and process.environ().get("SLURM_JOB_ID") == job:
                process.kill()
    kill_process()


def strike_once(event, arguments):
    if event == "os.rename" and Path(arguments[1]).stem == Path(sys.argv[-1]).name:
        marker = Path(fault)
        if not marker.exists():
            marker.touch()
            globals()[fault]()


if fault := json.loads(os.environ["FAULTS"]).get(sys.orig_argv[-1]):
    sys.addaudithook(strike_once)
