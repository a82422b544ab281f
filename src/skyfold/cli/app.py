"""The `skyfold` command."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from skyfold.cli.compare import compare
from skyfold.cli.fetch import fetch
from skyfold.cli.init import init
from skyfold.cli.predict import predict
from skyfold.cli.run import run
from skyfold.cli.score import score
from skyfold.errors import InputError
from skyfold.paths import PROJECT

app = typer.Typer(
    help="From cyclone images, radar tracks or a table to a score that holds on new data.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"skyfold {version('skyfold')}, with its Snakefile and config/ in {PROJECT}")
        raise typer.Exit


@app.callback()
def _start(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and files.")
    ] = False,
) -> None:
    pass


def _with_plain_errors(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def guarded(**arguments: Any) -> None:
        try:
            command(**arguments)
        except (InputError, OSError) as error:
            print(f"error: {error}", file=sys.stderr)
            raise typer.Exit(1) from None

    return guarded


app.command(context_settings={"ignore_unknown_options": True})(_with_plain_errors(run))
for each in (init, fetch, predict, score, compare):
    app.command()(_with_plain_errors(each))
