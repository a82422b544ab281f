"""Points to each track's own features."""

from pkgutil import resolve_name
from typing import Any

import pandas as pd
import pyarrow as pa

from skyfold.radar.tracks import Tracks
from skyfold.workflow.feature_sets import AUGMENT, FEATURE_SETS
from skyfold.workflow.feature_tables import PLACE, joined, write_table
from skyfold.workflow.runner import Work


def measure_tracks(work: Work) -> None:
    tracks = Tracks.from_arrow(
        pa.ipc.open_file(pa.memory_map(str(work.inputs["decoded"]))).read_all()
    )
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
