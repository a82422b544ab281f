"""Which format a track is in, told by its content."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from skyfold.cyclone.tracks import atcf, hurdat, ibtracs, plain
from skyfold.cyclone.tracks.fixes import tracks_of
from skyfold.cyclone.tracks.text import read_text, records
from skyfold.cyclone.tracks.track import StormTrack
from skyfold.errors import InputError
from skyfold.tables import normalise
from skyfold.tables.source import file_faults_named

_HEAD_BYTES = 16_384
_FORMATS = "HURDAT2, an ATCF b-deck, an IBTrACS CSV, or a table of storm,time,lat,lon"

_Reader = Callable[[Path], pd.DataFrame]


def read_storm_tracks(path: Path) -> list[StormTrack]:
    """The storms of a file, or of all tracks in a folder. A storm's flaw is raised on its use."""
    if path.is_dir():
        files = [file for file in sorted(path.rglob("*")) if _is_visible(file, path)]
        parts = [read(file).assign(file=str(file)) for file in files if (read := _reader(file))]
        if not parts:
            raise InputError(f"{path}: no file in this folder is a track ({_FORMATS})")
    else:
        parts = [(_reader(path) or _read_unknown)(path).assign(file=str(path))]
    fixes = pd.concat(parts, ignore_index=True)
    if fixes.empty:
        raise InputError(f"{path}: has no fix of a storm")
    tracks = tracks_of(fixes)
    if all(track.flaw for track in tracks):
        raise InputError(tracks[0].flaw)
    return tracks


def is_track(path: Path) -> bool:
    """Whether this is a folder, or a file in one of the formats."""
    return path.is_dir() or _reader(path) is not None


def has_columns(path: Path, names: Sequence[str]) -> bool:
    """Whether this is a table with these columns, judged by its first lines."""
    return not path.is_dir() and _has_header(_head(path), names)


def _is_visible(file: Path, folder: Path) -> bool:
    hidden = any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    return file.is_file() and not hidden


def _head(path: Path) -> str:
    head = read_text(path, _HEAD_BYTES)
    if head.startswith("PAR1\x15"):
        with file_faults_named(path):
            return ",".join(pq.read_schema(path).names)
    return head


def _has_header(head: str, names: Sequence[str]) -> bool:
    wanted = set(map(normalise, names))
    lines = records(head.replace("|", ","))
    return any(wanted <= {normalise(name.lstrip("#")) for name in fields} for _, fields in lines)


def _reader(path: Path) -> _Reader | None:
    head = _head(path)
    if hurdat.is_hurdat(head) and not _has_header(head, plain.NAMES):
        return hurdat.read_hurdat
    if _has_header(head, ibtracs.NAMES):
        return ibtracs.read_ibtracs
    if any(_has_header(head, (*plain.NAMES, lat)) for lat in plain.LATITUDES):
        return plain.read_plain
    return atcf.read_atcf if atcf.is_atcf(head) else None


def _read_unknown(path: Path) -> pd.DataFrame:
    """The table reader knows best what the file lacks."""
    try:
        return plain.read_plain(path)
    except InputError as error:
        raise InputError(f"{error}. A track is {_FORMATS}") from None
