"""Read the shards of tracks that a layout has staged."""

from pathlib import Path

from skyfold.arrow_files import read_arrow
from skyfold.radar.tracks import Tracks


def read_shard(path: Path) -> Tracks:
    """The tracks of a shard, which the check of the data has decoded."""
    return Tracks.from_arrow(read_arrow(path))
