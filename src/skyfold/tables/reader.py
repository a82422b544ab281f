"""Open a table of any format, whole or in chunks."""

import sys
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa

from skyfold.errors import InputError
from skyfold.tables.delimited import DelimitedSource
from skyfold.tables.parquet import ParquetSource
from skyfold.tables.source import Source
from skyfold.tables.table import Table


def read_table(path: Path, required: Sequence[str]) -> Table:
    """Read CSV, gzipped CSV or Parquet. The header is the first line with all `required` names."""
    [table] = iter_table(path, required, sys.maxsize)
    return table


def iter_table(path: Path, required: Sequence[str], rows: int) -> Iterator[Table]:
    """Stream a table in chunks of exactly `rows` rows, except for the last."""
    if rows < 1:
        raise ValueError("a chunk needs at least one row")
    try:
        source = _open(Path(path), required)
        for chunk in source.chunks(rows):
            yield Table(source, chunk)
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file") from None
    except (OSError, EOFError, zlib.error, pa.ArrowInvalid) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: the file cannot be read ({cause})") from None


def _open(path: Path, required: Sequence[str]) -> Source:
    with path.open("rb") as file:
        magic = file.read(5)
    if magic == b"PAR1\x15" or (path.suffix.lower() == ".parquet" and magic):
        return ParquetSource(path, required)
    if magic.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path}: this is a workbook or a zip archive; save the table as CSV")
    return DelimitedSource(path, required, gzipped=magic.startswith(b"\x1f\x8b"))
