"""Snakemake finds a logger by its package's name. `skyfold run` uses this one."""

from logging import LogRecord

from snakemake_interface_logger_plugins.base import LogHandlerBase


class LogHandler(LogHandlerBase):  # type: ignore[misc]
    """In place of Snakemake's messages: a progress bar, and the cause of a failure."""

    writes_to_stream, writes_to_file, needs_rulegraph = True, False, False
    has_filter = has_formatter = True

    def emit(self, record: LogRecord) -> None:
        """Pass a record of Snakemake's to whoever follows the run."""
        # Every start of Snakemake imports this package, and few of them need the rest.
        from skyfold.cli.progress import Follower

        if Follower.current:
            Follower.current.see(record)
