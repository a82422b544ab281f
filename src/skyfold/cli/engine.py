"""Calling Snakemake: through its API, or through its command line for the user's own options."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from snakemake.api import SnakemakeApi
from snakemake.scheduling.greedy import SchedulerSettings
from snakemake.settings import types
from snakemake_interface_logger_plugins.settings import LogHandlerSettingsBase

from skyfold.cli.progress import Follower
from skyfold.errors import InputError
from skyfold.paths import SNAKEFILE


@dataclass(frozen=True)
class Engine:
    """Outputs appear whole, so a job that was cut off is simply run again."""

    config: Path
    cores: str | None

    def run(
        self, targets: Sequence[str], forced: Sequence[str] = (), dry_run: bool = False
    ) -> list[dict[str, Any]] | None:
        """Run with a progress bar in place of Snakemake's messages. Gives the jobs, or None."""
        wanted = types.DAGSettings(
            targets=set(targets or ["all_stages"]), forcerun=set(forced), force_incomplete=True
        )

        def execute(workflow: Any) -> None:
            workflow.dag(wanted).execute_workflow(
                executor="dryrun" if dry_run else "local",
                scheduling_settings=types.SchedulingSettings(scheduler="greedy"),
                scheduler_settings=SchedulerSettings(),
            )

        return self._call(execute, dry_run)

    def recover(self) -> None:
        """Remove the lock that a killed Snakemake has left."""
        self._call(lambda workflow: workflow.dag(types.DAGSettings(targets={"check"})).unlock())

    def run_with_options(self, targets: Sequence[str], options: Sequence[str]) -> int:
        """Run with Snakemake's own messages, and give its exit status."""
        from snakemake.cli import main

        ours = ["--snakefile", SNAKEFILE, "--configfile", str(self.config), "--rerun-incomplete"]
        # A profile in the working folder is some other workflow's.
        ours += ["--workflow-profile", "none", "--scheduler", "greedy"]
        try:
            main([*targets, *ours, "--cores", self.cores or "all", *options])
        except SystemExit as stop:
            if isinstance(stop.code, str):
                print(stop.code, file=sys.stderr)
            return 1 if stop.code else 0
        return 0

    def _call(
        self, action: Callable[[Any], None], dry_run: bool = False
    ) -> list[dict[str, Any]] | None:
        follower, failed = Follower(), False
        resources = types.ResourceSettings(cores=self._core_count())
        output = types.OutputSettings(
            dryrun=dry_run, log_handler_settings={"skyfold": LogHandlerSettingsBase()}
        )
        with follower.following(), SnakemakeApi(output) as api:
            try:
                config = types.ConfigSettings(configfiles=[self.config])
                action(api.workflow(resources, config, snakefile=Path(SNAKEFILE)))
            except Exception as error:
                api.print_exception(error)
                failed = True
        if failed and (cause := follower.failure()):
            print(cause, file=sys.stderr)
        return None if failed else follower.jobs

    def _core_count(self) -> int:
        if not self.cores or self.cores == "all":
            return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        if not self.cores.isdecimal() or not int(self.cores):
            raise InputError(f"--cores {self.cores}: expected a number, or all")
        return int(self.cores)
