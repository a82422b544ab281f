"""`skyfold compare`."""

from pathlib import Path
from typing import Annotated

import typer

from skyfold.errors import InputError


def compare(
    runs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[RUN_A RUN_B]",
            help="Each a task's folder, a folder under its runs/, or the name of such a folder.",
        ),
    ] = None,
    results: Annotated[Path, typer.Option(help="Where the runs are.")] = Path("results"),
) -> None:
    """Show which settings and scores differ; by default, of each task's last two runs."""
    from skyfold.cli.comparison import compare_runs, find_run, last_pairs

    if runs and len(runs) != 2:
        raise InputError("name two runs, or none for the last two")
    pairs = [[find_run(run, results) for run in runs]] if runs else last_pairs(results)
    print("\n\n".join("\n".join(compare_runs(*pair)) for pair in pairs))
