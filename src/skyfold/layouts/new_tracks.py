"""Measuring the tracks that a saved model is asked about."""

from pkgutil import resolve_name

from skyfold.config.feature_sets import FEATURE_SETS
from skyfold.layouts.base import Part, Request
from skyfold.radar.exposure import measure_exposure
from skyfold.radar.tracks import Tracks


def measure_tracks(tracks: Tracks, request: Request) -> Part:
    """Their rows, with each one's exposure if the model has a policy, and their own features."""
    if request.drawn:
        from skyfold.radar.traffic import passages

        rows = passages(tracks).reset_index()
    else:
        rows = tracks.rows()
    if request.policy:
        rows = rows.join(measure_exposure(tracks, request.policy), on="id")
    return rows, {
        name: resolve_name(FEATURE_SETS[name].function)(tracks, **options)
        for name, options in request.sets("points").items()
    }
