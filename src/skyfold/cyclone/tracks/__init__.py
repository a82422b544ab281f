"""Storm tracks, in the forms that agencies and people keep them."""

from skyfold.cyclone.tracks.names import storm_code
from skyfold.cyclone.tracks.reader import has_columns, is_track, read_storm_tracks
from skyfold.cyclone.tracks.track import StormTrack
from skyfold.cyclone.tracks.winds import TEN_MINUTE_RATIO

__all__ = [
    "TEN_MINUTE_RATIO",
    "StormTrack",
    "has_columns",
    "is_track",
    "read_storm_tracks",
    "storm_code",
]
