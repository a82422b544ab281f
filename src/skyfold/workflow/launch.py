"""`skyfold run`: plan, then hand what is due to Snakemake."""

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from importlib import import_module
from io import StringIO

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from skyfold.errors import InputError
from skyfold.settings import unknown
from skyfold.workflow.config import Config
from skyfold.workflow.files import write_json
from skyfold.workflow.inventory import stamp
from skyfold.workflow.job import FAILED, STATE, Job
from skyfold.workflow.planning.plan import Plan, make_plan
from skyfold.workflow.planning.task_plan import STAGES, TaskPlan
from skyfold.workflow.project import PROJECT
from skyfold.workflow.reasons import explain_due
from skyfold.workflow.summary import print_summary

_TAKE_TARGETS = ("-R", "--forcerun", "-U", "--until", "-O", "--omit-from")


def launch(
    config: Config, words: Sequence[str], *, force: bool, dry_run: bool, cores: str | None
) -> int:
    """Run the stages and files that `words` name; the other words are Snakemake's options."""
    plan = make_plan(config, lambda: dry_run or import_module("snakemake.cli"))
    names, options = _split_words(words, plan)
    due, files = {}, []
    for task_name, task in plan.tasks.items():
        targets = [j for n in names for j in _targets(task, n)] if names else task.targets(None)
        if force:
            task.forced = {job.id for name in names or STAGES for job in _forced(task, name)}
        due[task_name] = task.due_for(targets)
        files += [str(task.folder / job.outputs[0]) for n in names if (job := _maker(task, n))]

    if dry_run and not options:
        for name, task in plan.tasks.items():
            print(f"{name}:", *list(explain_due(task, due[name])) or ["nothing to do"], sep="\n  ")
        return 0
    if options or any(due.values()):
        if not dry_run:
            plan.starter.warm_up(job for jobs in due.values() for job in jobs)
        options += ["--dry-run"] * dry_run
        stages = [name for name in names if name in STAGES]
        arguments = [*stages, *files, *_snakemake_options(config, plan, options, cores)]
        status = _snakemake(plan, arguments) if options else _quietly(plan, arguments, due)
        # Options such as --dag print something else, and run nothing.
        done = [job.is_done(plan.tasks[name].folder) for name in due for job in due[name]]
        if status or dry_run or not any(done):
            return status
    else:
        print("Nothing to do: all results are current.")
    print_summary(plan)
    return 0


def _split_words(words: Sequence[str], plan: Plan) -> tuple[list[str], list[str]]:
    """The stages and files to make, wherever they stand, and Snakemake's options."""
    names: list[str] = []
    options: list[str] = []
    for word in words:
        is_target = word in STAGES or any(_maker(task, word) for task in plan.tasks.values())
        if is_target and not (options and options[-1] in _TAKE_TARGETS):
            names.append(word)
        elif word in ("--touch", "-t"):
            raise InputError(f"{word} has no effect here: receipts decide what is due, not times")
        elif word.partition("=")[0] in ("--config", "-C", "--configfiles"):
            raise InputError(f"{word}: give a file with --configfile, and a value with --set")
        elif options or word.startswith("-"):
            options += word.split("=", 1) if word.startswith("--profile=") else [word]
        elif os.sep in word:
            raise InputError(f"{word}: no stage makes this file")
        else:
            raise InputError(unknown("stage", word, STAGES))
    return names, options


def _maker(task: TaskPlan, file: str) -> Job | None:
    return task.makers.get(os.path.relpath(file, task.folder))


def _targets(task: TaskPlan, name: str) -> list[Job]:
    return task.targets(name) if name in STAGES else _forced(task, name)


def _forced(task: TaskPlan, name: str) -> list[Job]:
    return task.of_stage(name) if name in STAGES else list(filter(None, [_maker(task, name)]))


def _snakemake_options(
    config: Config, plan: Plan, given: list[str], cores: str | None
) -> list[str]:
    config_file = (plan.results / STATE / "config.json").absolute()
    write_json(config_file, config.model_dump(exclude_unset=True))
    options = ["--snakefile", str(PROJECT / "Snakefile"), "--configfile", str(config_file)]
    options += ["--cores", cores or "all", *given]
    # The packaged profile is found by its name, from any folder.
    for position, word in enumerate(options[:-1]):
        if word == "--profile" and options[position + 1] == "slurm":
            options[position + 1] = str(PROJECT / "config" / "slurm")
    return options


def _snakemake(plan: Plan, arguments: list[str]) -> int:
    from snakemake.cli import main

    from skyfold.workflow.bridge import Bridge

    Bridge.planned = plan
    try:
        main(arguments)
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
        return 1 if stop.code else 0
    return 0


def _quietly(plan: Plan, arguments: list[str], due: dict[str, list[Job]]) -> int:
    """Show progress in place of Snakemake's messages, unless only they can explain a failure."""
    markers = [task.folder / FAILED for task in plan.tasks.values()]
    for marker in markers:
        marker.unlink(missing_ok=True)
    messages = StringIO()
    with _progress(plan, due), redirect_stdout(messages), redirect_stderr(messages):
        status = _snakemake(plan, arguments)
    if status and not any(marker.exists() for marker in markers):
        said = messages.getvalue()
        if "on user request" in said:
            said = "Interrupted. The same command goes on from the finished jobs."
        print(*said.splitlines()[-30:], sep="\n", file=sys.stderr)
    return status


@contextmanager
def _progress(plan: Plan, due: dict[str, list[Job]]) -> Iterator[None]:
    before = {
        name: {(path := job.receipt_file(plan.tasks[name].folder)): stamp(path) for job in jobs}
        for name, jobs in due.items()
        if jobs
    }
    console = Console(file=sys.stderr)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), "jobs", TimeElapsedColumn())
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    bars = {name: progress.add_task(name, total=len(jobs)) for name, jobs in before.items()}
    stopped = threading.Event()

    def follow() -> None:
        while not stopped.wait(0.5):
            for name, receipts in before.items():
                done = sum(stamp(path) not in ("", old) for path, old in receipts.items())
                progress.update(bars[name], completed=done)

    threading.Thread(target=follow, daemon=True).start()
    with progress:
        try:
            yield
        finally:
            stopped.set()
