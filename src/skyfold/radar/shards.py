"""Read the shards of tracks that a layout has staged."""

from pathlib import Path

import pyarrow as pa

from skyfold.arrow_files import read_arrow
from skyfold.radar.ewkb import decoded
from skyfold.radar.tracks import Tracks


def read_shard(path: Path, file: object = None) -> Tracks:
    """The tracks of a shard. A fault is traced to the user's `file`."""
    return as_tracks(read_arrow(path), file or path)


def as_tracks(rows: pa.Table, file: object) -> Tracks:
    """Rows of a shard, whether raw or as `Tracks.to_arrow` gives them."""
    if "trajectory" in rows.column_names:
        return decoded(rows.to_pandas(), file)
    return Tracks.from_arrow(rows)
