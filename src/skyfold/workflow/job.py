"""The frame of every script: its log, whole outputs or none, and short errors."""

import json
import logging
import os
import resource
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, suppress
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from skyfold.errors import InputError
from skyfold.files import atomic, is_damaged
from skyfold.locks import locked

COST = "cost: "
"""What starts the last line of a finished job's log."""


@dataclass(frozen=True)
class Job:
    """A rule's named inputs and outputs as paths, and its params.

    The outputs are drafts, which take their places when the script ends well.
    """

    input: Any
    output: Any
    params: Any


@contextmanager
def running(snakemake: Any, drafts: bool = True) -> Iterator[Job]:
    """Run the body of a script. What it prints goes to the log, and a failure to the screen too."""
    log, started = Path(snakemake.log[0]), time.perf_counter() - time.process_time()
    try:
        with ExitStack() as stack:
            # The same job may still be running, left behind by a run that was killed.
            stack.enter_context(locked(log.with_name(f".{log.stem}.lock"), wait=True))
            _print_to(log)
            stack.enter_context(redirect_stderr(sys.stdout))
            _refuse_damaged(snakemake.input, log)
            _load_plugins(snakemake.params.get("code") or {})
            outputs = {name: Path(path) for name, path in snakemake.output.items()}
            if drafts:
                outputs = {name: stack.enter_context(atomic(p)) for name, p in outputs.items()}
            inputs = {name: _as_paths(paths) for name, paths in snakemake.input.items()}
            yield Job(SimpleNamespace(**inputs), SimpleNamespace(**outputs), snakemake.params)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        cost = {
            "output": snakemake.output[0],
            "seconds": round(time.perf_counter() - started, 3),
            "cpu_seconds": round(time.process_time(), 3),
            "peak_mb": round(peak / (1024**2 if sys.platform == "darwin" else 1024)),
        }
        print(COST + json.dumps(cost), flush=True)
    except InputError as error:
        _fail(str(error), snakemake)
    except OSError as error:
        _fail(f"{snakemake.rule}: {error}", snakemake)
    except Exception:
        _fail(f"{snakemake.rule} failed:\n{traceback.format_exc()}", snakemake)


def first(paths: Path | list[Path]) -> Path | None:
    """An optional input: Snakemake gives a path, or a list that may be empty."""
    return paths if isinstance(paths, Path) else next(iter(paths), None)


def _as_paths(paths: Any) -> Path | list[Path]:
    return Path(paths) if isinstance(paths, str) else list(map(Path, paths))


def _print_to(log: Path) -> None:
    with log.open("w") as stream:
        os.dup2(stream.fileno(), sys.stdout.fileno())
    logging.basicConfig(stream=sys.stdout, format="%(message)s")
    logging.getLogger("skyfold").setLevel(logging.INFO)


def _refuse_damaged(inputs: list[str], log: Path) -> None:
    task = str(log).rpartition("/logs/")[0]
    for path in inputs:
        if path.startswith(f"{task}/") and "/inputs/copy-" not in path and is_damaged(Path(path)):
            raise InputError(f"{path}: is damaged; delete it, and the same command makes it again")


def _load_plugins(code: dict[str, str]) -> None:
    """Those in the job's fingerprint, which must still be as they were then."""
    for key in (key for key in code if key.startswith("plug-in ")):
        from skyfold.config.plugins import load_plugin
        from skyfold.workflow.fingerprint import hash_and_imports

        path = Path(key.partition(" ")[2])
        load_plugin(path)
        if hash_and_imports(path)[0] != code[key]:
            raise InputError(f"{path}: changed during the run; run the same command again")


def _fail(message: str, snakemake: Any) -> None:
    for copy, original in (snakemake.params.get("originals") or {}).items():
        message = message.replace(copy, original)
    print(f"error: {message}", file=sys.stderr)
    # The disk may be what failed.
    with suppress(OSError):
        print(f"error: {message}", flush=True)
    sys.exit(REPORTED)


REPORTED = 3
"""The exit status of a job that has said why it failed."""
