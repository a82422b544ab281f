"""Calling a command's entry point within the tests' process."""

import os
import sys
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from importlib.metadata import entry_points
from subprocess import CompletedProcess
from tempfile import TemporaryFile
from unittest.mock import patch

# It keeps the stream that it first sees, which must outlive every call.
import snakemake.shell  # noqa: F401

COMMANDS = {name: entry_points(group="console_scripts")[name] for name in ("skyfold", "snakemake")}


def call_here(program, arguments, folder):
    """As `subprocess.run` would, with the output of the jobs too."""
    with TemporaryFile("a+", 1) as out, TemporaryFile("a+", 1) as err:
        with (
            chdir(folder),
            patch.object(sys, "argv", [program, *arguments]),
            patch.dict(os.environ),
            redirect_stdout(out),
            redirect_stderr(err),
            inherited_as(1, out),
            inherited_as(2, err),
        ):
            status = exit_status(COMMANDS[program].load())
        out.seek(0), err.seek(0)
        return CompletedProcess([program, *arguments], status, out.read(), err.read())


def exit_status(main):
    try:
        main()
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
            return 1
        return stop.code or 0
    return 0


@contextmanager
def inherited_as(descriptor, file):
    before = os.dup(descriptor)
    os.dup2(file.fileno(), descriptor)
    try:
        yield
    finally:
        os.dup2(before, descriptor)
        os.close(before)
