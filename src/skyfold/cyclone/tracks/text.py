"""What the formats without a header have in common."""

import gzip
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from skyfold.tables.source import file_faults_named

_SEPARATOR = re.compile("[,;\t]")


def read_text(path: Path, size: int = -1) -> str:
    """The file or its start, gzipped or not."""
    with file_faults_named(path), path.open("rb") as file:
        zipped = file.peek(2).startswith(b"\x1f\x8b")
        content = gzip.GzipFile(fileobj=file).read(size) if zipped else file.read(size)
    return content.decode("utf-8-sig", "replace")


def records(text: str) -> Iterator[tuple[int, list[str]]]:
    """The number and the fields of each line that has content."""
    for line, content in enumerate(text.splitlines(), 1):
        fields = [field.strip(' "\x1a\ufeff\xa0') for field in _SEPARATOR.split(content)]
        if any(fields):
            yield line, fields


def seconds(stamp: str) -> float:
    """The time of `202407020600`."""
    if len(stamp) != 12:
        raise ValueError
    return datetime.fromisoformat(f"{stamp[:8]}T{stamp[8:]}").replace(tzinfo=UTC).timestamp()


def signed(field: str, letters: str) -> float:
    """The number before a hemisphere's letter, which is negative for the second of `letters`."""
    if not (found := re.fullmatch(rf"(-?[\d.]+) ?([{letters}])", field.upper())):
        raise ValueError
    return float(found[1]) * (1 if found[2] == letters[0] else -1)
