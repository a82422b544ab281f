"""`skyfold run`: Snakemake with a progress bar, short errors, and nothing to clear after a kill."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from skyfold.cli.engine import Engine
from skyfold.cli.reasons import explain_jobs
from skyfold.cli.summary import print_summary
from skyfold.config.layouts import LAYOUTS
from skyfold.config.schema import Config
from skyfold.errors import InputError
from skyfold.files import digest
from skyfold.locks import locked
from skyfold.paths import PROJECT
from skyfold.settings import unknown
from skyfold.workflow.file_names import is_nameable
from skyfold.workflow.results_folder import RECORDS, STATE, refuse_foreign_files, remove_damaged
from skyfold.workflow.stages import STAGES

_TAKE_TARGETS = ("-R", "--forcerun", "-U", "--until", "-O", "--omit-from")
_ONLY_SHOW = ("--dag", "--rulegraph", "--filegraph", "--d3dag", "--summary", "--detailed-summary")


def launch(
    config: Config, words: Sequence[str], *, force: bool, dry_run: bool, cores: str | None
) -> int:
    """Run the stages and files that `words` name; the other words are Snakemake's options."""
    results = Path(config.results)
    _refuse_missing_data(config)
    named = _nameable(results)
    targets, options = _split_words(words, results, named)
    forced = [r for name in targets or STAGES for r in _rules_or_file(name)] if force else []
    only_show = dry_run or any(word.partition("=")[0] in _ONLY_SHOW for word in options)
    with _one_run_at_a_time(results) as was_killed, _interpreter_without_spaces():
        engine = Engine((results / STATE / "config.yaml").absolute(), cores)
        settings = config.model_dump(exclude_unset=True) | {"results": str(named)}
        engine.config.write_text(yaml.safe_dump(settings, sort_keys=False))
        if was_killed:
            engine.recover()
        # Snakemake cannot see past a checkpoint that is out of date.
        if only_show and engine.run(["check"]) is None:
            return 1
        for name in () if only_show else config.tasks:
            remove_damaged(results / name)
        if options:
            options += [*["--forcerun", *forced] * force, *["--dry-run"] * dry_run]
            if (status := engine.run_with_options(targets, options)) or only_show:
                return status
        elif (jobs := engine.run(targets, forced, dry_run)) is None:
            return 1
        elif dry_run:
            for name in config.tasks:
                lines = explain_jobs([job for job in jobs if job["wildcards"]["task"] == name])
                print(f"{name}:", *list(lines) or ["nothing to do"], sep="\n  ")
            return 0
        elif all(job["rule_name"] == "check_data" for job in jobs):
            print("Nothing to do: all results are current.")
    # What Snakemake's own options leave undone is not known here, so their results are not shown.
    if not options or options[0] == "--profile":
        print_summary(config, targets)
    return 0


def _rules_or_file(target: str) -> list[str]:
    return STAGES[target].rules.split() if target in STAGES else [target]


def _refuse_missing_data(config: Config) -> None:
    for name, task in config.tasks.items():
        refuse_foreign_files(Path(config.results, name), task)
        paths = {
            path: "folder" if key == "data" else "file" for key, path in task.raw_paths().items()
        }
        for path, what in (paths | dict.fromkeys(task.other_files(), "file")).items():
            if not Path(path).exists():
                raise InputError(f"{path}: no such {what}")
        first = LAYOUTS[task.layout].first_table
        if first and task.data and not any(Path(task.data).glob(_any_case(Path(first).stem))):
            raise InputError(f"{task.data}: has no {first}")


def _any_case(stem: str) -> str:
    return "".join(f"[{letter.lower()}{letter.upper()}]" for letter in stem) + "*"


def _nameable(results: Path) -> Path:
    """The results folder, through a link if Snakemake would find a wildcard in its name."""
    if is_nameable(str(results)):
        return results
    link = RECORDS / f"results-{digest(str(results))[:8]}"
    for folder in (results, RECORDS):
        folder.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(results.resolve())
    return link


def _split_words(words: Sequence[str], results: Path, named: Path) -> tuple[list[str], list[str]]:
    """The stages and files to make, wherever they stand, and Snakemake's options."""
    targets: list[str] = []
    options: list[str] = []
    for word in words:
        inside = Path(os.path.relpath(word, results)) if os.sep in word else Path("..")
        is_result = len(inside.parts) > 1 and inside.parts[0] != ".."
        target = str(named / inside) if is_result else word
        if options and options[-1] in _TAKE_TARGETS:
            options.append(target)
        elif is_result or word in STAGES:
            targets.append(target)
        elif word == "--configfiles":
            raise InputError(f"{word}: give each file with --configfile")
        elif options or word.startswith("-"):
            options += word.split("=", 1) if word.startswith("--profile=") else [word]
            # The packaged profile is found by its name, from any folder.
            if options[-2:] == ["--profile", "slurm"]:
                options[-1] = str(PROJECT / "config" / "slurm")
        elif os.sep in word:
            raise InputError(f"{word}: no stage makes this file")
        else:
            raise InputError(unknown("stage", word, STAGES))
    return targets, options


@contextmanager
def _one_run_at_a_time(results: Path) -> Iterator[bool]:
    """Tells whether the last run was killed, and so left Snakemake's own lock behind."""
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(results / STATE / "run.lock", wait=False))
        except BlockingIOError:
            raise InputError(
                f"{results}: another run is using these results; wait for it"
            ) from None
        running = RECORDS / f"running-{digest(str(results))[:8]}"
        was_killed = running.exists()
        running.parent.mkdir(parents=True, exist_ok=True)
        running.touch()
        yield was_killed
        running.unlink(missing_ok=True)


@contextmanager
def _interpreter_without_spaces() -> Iterator[None]:
    """Snakemake does not quote the path of the interpreter with which it runs a script."""
    interpreter = Path(sys.executable)
    if " " not in str(interpreter):
        yield
        return
    with TemporaryDirectory() as folder:
        Path(folder, "environment").symlink_to(interpreter.parents[1])
        sys.executable = str(Path(folder, "environment", *interpreter.parts[-2:]))
        yield
