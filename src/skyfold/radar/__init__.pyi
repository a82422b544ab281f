from .base import base_features as base_features
from .calendar import calendar_features as calendar_features
from .ewkb import decode_tracks as decode_tracks
from .tracks import TrackError as TrackError
from .tracks import Tracks as Tracks
from .trajectory import trajectory_features as trajectory_features
