"""Which radar track a camera was looking at, and the labels that follow."""

import numpy as np
import pandas as pd

from skyfold.radar.camera_tolerances import Tolerances
from skyfold.radar.earth import METRES_PER_DEGREE, metres_per_degree_east, wrap
from skyfold.radar.segments import Flags, Integers, Segments
from skyfold.radar.spells import spell_numbers
from skyfold.radar.tracks import Tracks

SIGHTING_GAP_S = 60
"""Tracks of one class this close in time may be one flock, so no fold may split them."""
OUTCOMES = ("used", "ambiguous", "conflicting", "no_track", "low_confidence")
STEP_SECONDS = 0.25
"""A bird moves a few metres in this time, which is less than a radar can tell."""


def match_detections(tracks: Tracks, detections: pd.DataFrame, limits: Tolerances) -> pd.DataFrame:
    """The detections with `candidates` (how many tracks fit), `track_id` and one of `OUTCOMES`."""
    track, seen = _at_the_same_time(tracks, detections, limits.clock_s)
    fits = _in_line_of_sight(tracks, track, detections.iloc[seen], limits)
    track, seen = track[fits], seen[fits]
    candidates = np.bincount(seen, minlength=len(detections))
    ids = np.full(len(detections), None)
    ids[seen] = np.where(candidates[seen] == 1, tracks.summary["id"].to_numpy()[track], None)
    matched = detections.assign(candidates=candidates, track_id=ids)

    sure = matched["confidence"] >= limits.min_confidence
    votes = matched["confidence"].where(sure, 0)
    for_class = votes.groupby([matched["track_id"], matched["class"]]).transform("sum")
    share = (for_class / votes.groupby(matched["track_id"]).transform("sum")).round(9)
    faults = {
        "low_confidence": ~sure,
        "no_track": candidates == 0,
        "ambiguous": candidates > 1,
        "conflicting": share < limits.agreement,
    }
    return matched.assign(outcome=np.select(list(faults.values()), list(faults), "used"))


def track_labels(matched: pd.DataFrame) -> pd.Series:
    """The class of each track that has one, by id."""
    return matched[matched["outcome"] == "used"].groupby("track_id")["class"].first()


def _at_the_same_time(
    tracks: Tracks, detections: pd.DataFrame, slack: float
) -> tuple[Integers, Integers]:
    """The positions of every pair of a track and a detection during it."""
    order = np.argsort(detections["time"].to_numpy(), kind="stable")
    times, start = detections["time"].to_numpy()[order], tracks.reported("start")
    first = np.searchsorted(times, start + tracks.points.first(tracks.seconds) - slack)
    stop = np.searchsorted(times, start + tracks.points.last(tracks.seconds) + slack, side="right")
    pairs = Segments(stop - first)
    track = np.repeat(np.arange(len(tracks)), pairs.counts)
    return track, order[first[track] + pairs.places]


def _in_line_of_sight(
    tracks: Tracks, track: Integers, seen: pd.DataFrame, limits: Tolerances
) -> Flags:
    """Whether each track is where its detection points, for some error of the clock."""
    column = {name: seen[name].to_numpy() for name in seen.select_dtypes("number")}
    bearing, elevation = np.radians(column["bearing"]), np.radians(column["elevation"])
    level = np.cos(elevation)
    aim = np.array([level * np.sin(bearing), level * np.cos(bearing), np.sin(elevation)])
    lon, lat = (each[track] for each in tracks.centre)
    centre = [
        wrap(lon - column["camera_lon"]) * metres_per_degree_east(lat),
        (lat - column["camera_lat"]) * METRES_PER_DEGREE,
        -column["camera_alt"],
    ]

    # With the tracks laid end to end on one time line, one interpolation serves them all.
    first, last = tracks.points.first(tracks.seconds), tracks.points.last(tracks.seconds)
    shift = np.cumsum(last - first + 1) - last
    line = tracks.seconds + tracks.points.spread(shift)
    since_start = column["time"] - tracks.reported("start")[track]

    fits = np.zeros(len(track), bool)
    steps = 2 * int(np.ceil(limits.clock_s / STEP_SECONDS)) + 1
    for error in np.linspace(-limits.clock_s, limits.clock_s, steps):
        moment = (since_start + error).clip(first[track], last[track]) + shift[track]
        axes = (*tracks.ground_metres, tracks.alt)
        sight = np.add(centre, [np.interp(moment, line, axis) for axis in axes])
        metres = np.linalg.norm(sight, axis=0)
        miss = np.arccos(((sight * aim).sum(axis=0) / np.maximum(metres, 1e-9)).clip(-1, 1))
        allowed = np.radians(limits.pointing_deg) + np.arctan2(limits.position_m, metres)
        fits |= (miss <= allowed) & (metres <= limits.range_m)
    return fits


def sightings(tracks: pd.DataFrame, labels: pd.Series) -> pd.Series:
    """A group for each labelled track, from its `id`, `start` and `end`."""
    groups = tracks["id"].copy()
    for _, alike in tracks.groupby(labels):
        spells = spell_numbers(alike["start"], alike["end"] + SIGHTING_GAP_S)
        groups[alike.index] = "camera-" + alike.groupby(spells)["id"].transform("first")
    return groups
