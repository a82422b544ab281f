"""Running one planned job in its own process."""

import logging
import resource
import sys
import time
import traceback
from collections.abc import Callable, Iterable
from contextlib import ExitStack, redirect_stderr, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from skyfold.errors import InputError
from skyfold.workflow.files import atomic, read_json, write_json
from skyfold.workflow.job import FAILED, PLAN, Job


@dataclass(frozen=True)
class Work:
    """What a stage is given. It writes to `outputs`, which are drafts until it returns."""

    folder: Path
    inputs: dict[str, Any]
    outputs: list[Path]
    settings: dict[str, Any]


def run(stage: Callable[[Work], None]) -> None:
    """Run the job that the command line names. The log is stdout; a failure goes to both."""
    folder = Path(sys.argv[1])
    jobs = {name: Job(**job) for name, job in read_json(folder / PLAN).items()}
    job = jobs[sys.argv[2]]
    logging.basicConfig(stream=sys.stdout, format="%(message)s")
    logging.getLogger("skyfold").setLevel(logging.INFO)
    try:
        with redirect_stderr(sys.stdout):
            _check_sources(job, jobs.values(), folder)
            _run(stage, job, folder)
    except (InputError, OSError) as error:
        _fail(str(error) if isinstance(error, InputError) else f"{job.id}: {error}", folder)
    except Exception:
        _fail(f"{job.id} failed:\n{traceback.format_exc()}", folder)


def _check_sources(job: Job, jobs: Iterable[Job], folder: Path) -> None:
    """Snakemake can be told to skip jobs, and a result from stale inputs must get no receipt."""
    files = set(job.input_files)
    for source in jobs:
        if files.intersection(source.outputs) and not source.is_done(folder):
            raise InputError(f"{job.id} cannot run, because {source.id} is out of date")


def _run(stage: Callable[[Work], None], job: Job, folder: Path) -> None:
    receipt = job.receipt_file(folder)
    receipt.parent.mkdir(parents=True, exist_ok=True)
    # The same job may still be running, left behind by a run that was killed.
    lock = FileLock(receipt.with_suffix(".lock"))
    try:
        lock.acquire(timeout=5)
    except Timeout:
        print(f"Waiting for {job.id} of an earlier run to end.", file=sys.__stderr__, flush=True)
    with lock:
        receipt.unlink(missing_ok=True)
        started, imports = time.perf_counter(), time.process_time()
        with ExitStack() as stack:
            drafts = [stack.enter_context(atomic(folder / path)) for path in job.outputs]
            stage(Work(folder, located(job.inputs, folder), drafts, job.settings))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        cost = {
            "seconds": imports + time.perf_counter() - started,
            "cpu_seconds": time.process_time(),
            "peak_mb": peak / (1024**2 if sys.platform == "darwin" else 1024),
        }
        print(f"{job.id}: {cost['seconds']:.1f} s, {cost['peak_mb']:.0f} MB")
        write_json(receipt, {"basis": job.basis, "outputs": job.outputs, **cost})


def located(paths: Any, folder: Path) -> Any:
    if isinstance(paths, dict):
        return {key: located(value, folder) for key, value in paths.items()}
    if isinstance(paths, list):
        return [located(value, folder) for value in paths]
    return paths and folder / paths


def _fail(message: str, folder: Path) -> None:
    print(f"error: {message}", file=sys.stderr)
    # The disk may be what failed.
    with suppress(OSError):
        (folder / FAILED).touch()
        print(f"error: {message}", flush=True)
    sys.exit(1)
