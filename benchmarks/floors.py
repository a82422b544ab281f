"""The least that a step could take: starting a program, reading the input, and the learners.

A learner is a thin wrapper, which `speed_estimators` sets against its library.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pandas as pd
from PIL import Image
from threadpoolctl import threadpool_limits

from benchmarks.harness import command, seconds
from skyfold.learn.kinds import ALL_KINDS
from skyfold.workflow.planning.task_plan import TaskPlan
from skyfold.workflow.runner import Work, located
from skyfold.workflow.stages.fit_model import fit_model


@cache
def empty_snakefile() -> float:
    with TemporaryDirectory() as folder:
        Path(folder, "Snakefile").write_text("rule all:\n    input: 'Snakefile'\n")
        options = ("--cores", "all", "--quiet", "all", "--scheduler", "greedy")
        return command(Path(folder), "snakemake", *options, rounds=3)


@cache
def importing(modules: str) -> float:
    return command(Path.cwd(), "python", "-c", f"import {modules}", rounds=3)


def reading(paths: Iterable[Path]) -> float:
    """With Pillow or pandas, on one core."""
    readers = {".csv": pd.read_csv, ".parquet": pd.read_parquet}
    return seconds(lambda: [readers.get(path.suffix, _decode)(path) is None for path in paths])


def _decode(path: Path) -> None:
    with Image.open(path) as image:
        image.load()


def fitting(results: Path) -> float:
    """The learners' own `fit` on ready matrices, on one core: each model's first, multiplied."""
    total, by_model = 0.0, defaultdict(list)
    for job in TaskPlan.load(results).of_stage("oof"):
        by_model[job.name.partition("/")[0]].append(job)
    for job, *others in by_model.values():
        fits = [fit for each in (job, *others) for fit in each.settings["fits"]]
        with TemporaryDirectory() as scratch, threadpool_limits(1), redirect_stdout(StringIO()):
            settings = {**job.settings, "fits": fits[:1]}
            work = Work(
                Path(scratch), located(job.inputs, results), [Path(scratch, "fit")], settings
            )
            with time_in_learners("fit", [job.settings["model"]["kind"]]) as spent:
                fit_model(work)
        total += sum(spent) * len(fits)
    return total


@contextmanager
def time_in_learners(method: str, kinds: Iterable[str]) -> Iterator[list[float]]:
    """The CPU seconds of each call of that method, on learners of exactly these kinds."""
    spent: list[float] = []

    def timed(learner: type, call: Callable[..., object]) -> Callable[..., object]:
        def wrapper(self: object, *arguments: object) -> object:
            start = time.thread_time()
            result = call(self, *arguments)
            spent.extend([time.thread_time() - start] * (type(self) is learner))
            return result

        return wrapper

    with ExitStack() as stack:
        for learner in {resolve_name(ALL_KINDS[kind].learner) for kind in kinds}:
            stack.enter_context(
                patch.object(learner, method, timed(learner, getattr(learner, method)))
            )
        yield spent
