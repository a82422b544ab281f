"""Points to each track's own features."""

from pkgutil import resolve_name
from typing import Any

import pandas as pd

from skyfold.radar.tracks import Tracks
from skyfold.workflow.arrow_files import read_arrow
from skyfold.workflow.feature_sets import AUGMENT, FEATURE_SETS
from skyfold.workflow.feature_tables import PLACE, joined, write_table
from skyfold.workflow.runner import Work


def measure_tracks(work: Work) -> None:
    tracks = Tracks.from_arrow(read_arrow(work.inputs["decoded"]))
    place = tracks.rows().set_index("id")
    if work.settings["copy"]:
        tracks = resolve_name(AUGMENT)(tracks, **work.settings["copy"])
    sets = {PLACE: place, **track_features(tracks, work.settings["sets"])}
    write_table(joined(sets, place.index), work.outputs[0])


def track_features(tracks: Tracks, sets: dict[str, dict[str, Any]]) -> dict[str, pd.DataFrame]:
    return {
        name: resolve_name(FEATURE_SETS[name].function)(tracks, **options)
        for name, options in sets.items()
    }
