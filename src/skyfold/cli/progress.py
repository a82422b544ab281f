"""Following Snakemake's events: progress, the jobs of a dry run, and what went wrong."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from logging import ERROR, LogRecord
from pathlib import Path
from typing import Any, ClassVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from skyfold.workflow.job import REPORTED

_MOST_LINES = 30


class Follower:
    """The logger `skyfold` hands each of Snakemake's log records to the current follower."""

    current: ClassVar["Follower | None"] = None

    def __init__(self) -> None:
        self.jobs: list[dict[str, Any]] = []
        """Those that were started or, in a dry run, would be."""
        self._errors: list[str] = []
        self._failed_logs: list[str] = []
        self._interrupted = False
        console = Console(file=sys.stderr)
        columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), "jobs")
        self._progress = Progress(
            *columns,
            TimeElapsedColumn(),
            console=console,
            transient=True,
            disable=not console.is_terminal,
        )
        self._bar = self._progress.add_task("Checking", total=None)

    @contextmanager
    def following(self) -> Iterator[None]:
        """Show a bar, and take in the records, while Snakemake runs."""
        Follower.current = self
        try:
            with self._progress:
                yield
        finally:
            Follower.current = None

    def see(self, record: LogRecord) -> None:
        """Take in one record."""
        fields = vars(record)
        match fields.get("event"):
            case "job_info" if fields["log"]:
                self.jobs.append(fields)
            case "progress":
                done, total = fields["done"], fields["total"]
                self._progress.update(self._bar, description="Running", completed=done, total=total)
            case "job_error":
                self._failed_logs += fields["log"]
            case _ if record.levelno >= ERROR:
                self._errors.append(record.getMessage())
            case _:
                self._interrupted |= "on user request" in str(record.msg)

    def failure(self) -> str | None:
        """Why the run failed, unless a job has said so itself."""
        said = "\n".join(self._errors)
        if self._interrupted:
            return "Interrupted. The same command goes on from the finished jobs."
        if found := re.search(r"InputError: (.*)", said):
            return f"error: {found[1]}"
        if found := re.search(r"No rule to produce (.*?)(?: \(if you use|$)", said, re.MULTILINE):
            return f"error: {found[1]}: no stage makes this file"
        if f"exit status {REPORTED}." in said:
            return None
        if self._failed_logs and re.search(r"SIGKILL|exit status 137", said):
            log = Path(self._failed_logs[0])
            return f"error: the job of {log} was killed, perhaps for lack of memory"
        return "\n".join(said.splitlines()[-_MOST_LINES:])
