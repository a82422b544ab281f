# `augment` and `weather_features` share their modules' names; import them from there.
from .base import base_features as base_features
from .calendar import calendar_features as calendar_features
from .consensus import flock_consensus as flock_consensus
from .curtailment import decide_curtailment as decide_curtailment
from .ewkb import decode_tracks as decode_tracks
from .flight import flight_features as flight_features
from .flock import flock_features as flock_features
from .interactions import interaction_features as interaction_features
from .policy import Policy as Policy
from .signature import signature_features as signature_features
from .tracks import TrackError as TrackError
from .tracks import Tracks as Tracks
from .trajectory import trajectory_features as trajectory_features
from .weather import read_weather as read_weather
from .wind import wind_features as wind_features
