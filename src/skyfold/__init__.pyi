from . import cyclone as cyclone
from . import learn as learn
from . import radar as radar
from .errors import InputError as InputError
from .layouts.aicup import read_tracks as read_tracks
from .model.predict import Model as Model
from .paths import SNAKEFILE as SNAKEFILE
