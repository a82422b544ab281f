"""The least that a step could take: starting a program, reading the input, and the learners.

A learner is a thin wrapper, which `speed_estimators` sets against its library.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import fields
from functools import cache
from io import StringIO
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pandas as pd
from PIL import Image
from threadpoolctl import threadpool_limits

from benchmarks.harness import SNAKEMAKE_OPTIONS, command, seconds
from skyfold.learn.kinds import ALL_KINDS
from skyfold.learn.spec import ModelSpec
from skyfold.model.fitting import FeatureFiles, Fit
from skyfold.workflow.checked_task import CheckedTask


@cache
def empty_snakefile() -> float:
    with TemporaryDirectory() as folder:
        Path(folder, "Snakefile").write_text("rule all:\n    input: 'Snakefile'\n")
        return command(Path(folder), "snakemake", *SNAKEMAKE_OPTIONS, rounds=3)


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


def fitting(task: CheckedTask) -> float:
    """The learners' own `fit` on ready matrices, on one core: each model's first, multiplied."""
    total, by_model = 0.0, defaultdict(list)
    for folder in dict.fromkeys(Path(file).parent for file in task.fits.all_files()):
        by_model[folder.parent.name].append(folder.name)
    for model, batches in by_model.items():
        settings = [task.fits.settings(model, batch) for batch in batches]
        fits = sum(len(each["folds"]) + each["final"] for each in settings)
        total += _first_fit(task, model, batches[0]) * fits
    return total


def _first_fit(task: CheckedTask, model: str, batch: str) -> float:
    settings, features = task.fits.settings(model, batch), task.fits.features(model, batch)
    spec = ModelSpec(**settings["model"])
    given = {key: settings[key] for key in ("seed", "role", "classes", "series")}
    files = FeatureFiles(*(list(map(Path, features[form.name])) for form in fields(FeatureFiles)))
    rows = pd.read_parquet(task.path("all_folds.parquet"))
    with (
        TemporaryDirectory() as scratch,
        time_in_learners("fit", [spec.kind]) as spent,
        threadpool_limits(1),
        redirect_stdout(StringIO()),
    ):
        checkpoints = Path(scratch) if task.fits.checkpoints(model, batch) else None
        Fit(spec, checkpoints=checkpoints, **given).run(files, rows, settings["folds"][:1], None)
    return sum(spent)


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
