"""`skyfold run`."""

import os
import sys
from functools import reduce
from pathlib import Path
from typing import Annotated

import typer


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
    directory: Annotated[
        Path | None, typer.Option("--directory", "-d", help="The folder to work in.")
    ] = None,
) -> None:
    """Bring results up to date.

    Stages: maps, features, folds, oof, calibrate, ensemble, submit, report; and, where the config
    asks for them, explain, curtail and label.
    """
    from skyfold.workflow.config import load_config, merged, read_yaml
    from skyfold.workflow.launch import launch

    if not configfile and Path("config.yaml").exists():
        print("This runs the demo. For your own, add --configfile config.yaml.", file=sys.stderr)
    raw = reduce(merged, map(read_yaml, configfile or ()), dict[str, object]())
    config = load_config(raw, assignments or ())
    if directory:
        directory.mkdir(parents=True, exist_ok=True)
        os.chdir(directory)
    raise typer.Exit(launch(config, words or (), force=force, dry_run=dry_run, cores=cores))
