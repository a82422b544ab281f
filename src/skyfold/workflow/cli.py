"""The `skyfold` command. Each subcommand imports its own work, so that `--help` is quick."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Annotated

import typer

from skyfold.errors import InputError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        raise typer.Exit(1) from None


@app.callback()
def skyfold() -> None:
    """From cyclone images, radar tracks or a table to a score that holds on new data."""


@app.command(context_settings={"ignore_unknown_options": True})
def run(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[STAGE|FILE ...] [Snakemake options]", show_default=False),
    ] = None,
    configfile: Annotated[
        list[Path] | None, typer.Option(help="The config. Without one, the simulated demo runs.")
    ] = None,
    assignments: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override a dotted key.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Rebuild the named stages.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", "-n", help="Say what would run, and why.")
    ] = False,
    cores: Annotated[str | None, typer.Option("--cores", "-c", help="Default: all.")] = None,
    directory: Annotated[Path | None, typer.Option(help="The folder to work in.")] = None,
) -> None:
    """Bring results up to date.

    Stages: maps, features, folds, oof, calibrate, ensemble, submit, report.
    """
    from skyfold.workflow.config import load_config, merged, read_yaml
    from skyfold.workflow.launch import launch

    with _plain_errors():
        raw = reduce(merged, map(read_yaml, configfile or ()), dict[str, object]())
        config = load_config(raw, assignments or ())
        if directory:
            directory.mkdir(parents=True, exist_ok=True)
            os.chdir(directory)
        status = launch(config, words or (), force=force, dry_run=dry_run, cores=cores)
    raise typer.Exit(status)
