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

    Stages: check, maps, features, folds, oof, calibrate, ensemble, submit, report; and, where the
    config asks for them, explain, curtail, traffic and label.
    """
    from skyfold.cli.launch import launch
    from skyfold.config.loading import load_config, merged, read_yaml

    if not configfile and Path("config.yaml").exists():
        print("This runs the demo. For your own, add --configfile config.yaml.", file=sys.stderr)
    raw = reduce(merged, map(read_yaml, configfile or ()), dict[str, object]())
    if directory:
        directory.mkdir(parents=True, exist_ok=True)
        os.chdir(directory)
    words, values = _without_config_values(words or [])
    config = load_config(raw, [*values, *(assignments or ())])
    raise typer.Exit(launch(config, words, force=force, dry_run=dry_run, cores=cores))


def _without_config_values(words: list[str]) -> tuple[list[str], list[str]]:
    """Snakemake's `--config KEY=VALUE ...` does what `--set` does."""
    others, values, taking = [], [], False
    for word in words:
        if word.startswith("--config="):
            word, taking = word.removeprefix("--config="), True
        if word in ("--config", "-C"):
            taking = True
        elif taking := taking and "=" in word and not word.startswith("-"):
            values.append(word)
        else:
            others.append(word)
    return others, values
