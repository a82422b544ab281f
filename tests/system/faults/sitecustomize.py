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


def watch(event, arguments):
    """A script is known by the log that it opens, and publishes by renaming a draft."""
    if event == "open":
        job = str(arguments[0]).rpartition("/logs/")[2].removesuffix(".log")
        if job in FAULTS:
            pending.append(FAULTS[job])
    elif event == "os.rename" and pending and Path(arguments[0]).name.startswith(".draft."):
        marker = Path(pending[0])
        if not marker.exists():
            marker.touch()
            globals()[pending[0]]()


FAULTS = json.loads(os.environ["FAULTS"])
pending = []

if ".snakemake/scripts/" in sys.orig_argv[-1]:
    sys.addaudithook(watch)
