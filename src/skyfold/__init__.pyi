from . import cyclone as cyclone
from . import learn as learn
from . import radar as radar
from .errors import InputError as InputError
from .workflow.model import Model as Model
from .workflow.stages.track_files import read_tracks as read_tracks
