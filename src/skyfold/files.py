"""Writing files whole or not at all, and telling when one has changed or is damaged."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import xxhash

from skyfold.errors import InputError

_LAST_BYTES = {
    ".parquet": b"PAR1",
    ".arrow": b"ARROW1",
    ".npz": b"PK\x05\x06",
    ".json": b"",
    ".csv": b"",
    ".html": b"</html>",
}
"""What is near the end of a whole file of each type that a run writes."""


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Give a draft path, for a file or a folder, that becomes `path` if the block succeeds."""
    draft = path.with_name(f".draft.{path.name}")
    path.parent.mkdir(parents=True, exist_ok=True)
    remove(draft)
    try:
        yield draft
        if path.is_dir():
            remove(path)
        draft.replace(path)
    finally:
        remove(draft)


def remove(path: Path) -> None:
    """Delete a file, a link or a whole folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write_json(path: Path, value: Any, indent: int | None = 1) -> None:
    """Write a JSON file whole or not at all."""
    with atomic(path) as draft:
        draft.write_text(json.dumps(value, indent=indent) + "\n")


def read_json(path: Path) -> Any:
    """Read a JSON file that a run wrote."""
    try:
        return json.loads(path.read_bytes())
    except ValueError:
        raise damaged(path) from None


def read_json_or(path: Path, default: Any) -> Any:
    """Read a JSON file that can be done without, if it is there and whole."""
    try:
        return read_json(path)
    except (InputError, OSError):
        return default


def digest(*values: Any) -> str:
    """A hash of values that JSON can hold."""
    return xxhash.xxh3_128_hexdigest(json.dumps(values, sort_keys=True).encode())


def file_digest(path: Path) -> str:
    """A hash of a file's bytes."""
    hasher = xxhash.xxh3_128()
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            hasher.update(block)
    return hasher.hexdigest()


def stamp(path: str | Path) -> str:
    """Changes whenever a file may have: unlike its mtime, its ctime cannot be set back."""
    try:
        status = os.stat(path)  # noqa: PTH116 - making a Path would double the cost per image
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


@contextmanager
def unchanged(hashes: Mapping[str, str]) -> Iterator[None]:
    """Fail unless these files have these hashes from the start of the block to its end."""
    before = {path: stamp(path) for path in hashes}
    changed = [path for path in hashes if file_digest(Path(path)) != hashes[path]]
    if not changed:
        yield
        changed = [path for path in hashes if stamp(path) != before[path]]
    if changed:
        raise InputError(f"{changed[0]}: changed during the run; run the same command again")


def is_damaged(path: Path) -> bool:
    """Whether a file that a run wrote, or one in such a folder, is empty or cut short."""
    if path.is_dir():
        return any(map(is_damaged, path.iterdir()))
    if path.suffix not in _LAST_BYTES or not path.exists():
        return False
    with path.open("rb") as stream:
        stream.seek(max(0, stream.seek(0, os.SEEK_END) - 32))
        end = stream.read()
    if path.suffix == ".json":
        return not end.rstrip().endswith((b"}", b"]"))
    if path.suffix == ".csv":
        return not end.endswith(b"\n")
    return not end or _LAST_BYTES[path.suffix] not in end


def damaged(path: Path) -> InputError:
    """The error for a damaged result, with the way to mend it."""
    return InputError(f"{path}: is damaged; delete it, and `skyfold run` makes it again")
