"""Which storm each satellite image shows, and where: from the file itself, or from a track."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skyfold.cyclone.grid import KM_PER_DEGREE
from skyfold.cyclone.satellite import Image, cause_of, covers, is_satellite_file, list_images
from skyfold.cyclone.tracks import StormTrack
from skyfold.cyclone.tracks.track import Floats, wrapped
from skyfold.errors import InputError
from skyfold.files import file_digest
from skyfold.learn.splits import DAY_SECONDS

NO_STORM = "no storm of the track is in it"
NO_STORM_THEN = "the track has no storm at this time"

_SERIAL = re.compile(r"(\d{7})[NS]\d{5}")
"""An IBTrACS serial number starts with the year and day of the storm's first fix."""
_SAME_STORM_KM = 150
_COLUMNS = [
    "id",
    "name",
    "storm",
    "time",
    "age",
    "lat",
    "lon",
    "track",
    "problem",
    "note",
    "image",
    "path",
]


def satellite_files(paths: Iterable[Path]) -> list[Path]:
    """Those among these files, and in and below these folders."""
    found: list[Path] = []
    for path in paths:
        found += [path] * (is_satellite_file(path.name) and path.is_file())
        for parent, children, names in os.walk(path, followlinks=True):
            children[:] = sorted(child for child in children if child[0] != ".")
            found += (Path(parent, name) for name in sorted(names) if is_satellite_file(name))
    return list(dict.fromkeys(found))


def sightings(files: list[Path], tracks: Sequence[StormTrack] | None) -> pd.DataFrame:
    """A row for each storm in each image, and one with a `problem` for an image without any.

    `track` is the storm's place among the tracks, and `note` what its user should know.
    """
    images = list_images(files)
    found = [_row(image) for image in images if image.problem]
    readable = [image for image in images if not image.problem]
    found += _in_wide_views([image for image in readable if not image.storm], tracks)
    by_storm = defaultdict(list)
    for image in (image for image in readable if image.storm):
        by_storm[image.storm].append(image)
    found += (row for own in by_storm.values() for row in _centred(own, tracks))
    rows = pd.DataFrame(found, columns=_COLUMNS)
    rows = rows.astype(dict.fromkeys(("time", "age", "lat", "lon", "track"), float))
    # Copies of a file count once, and other files of one name are told apart.
    for at in rows.index[rows["id"].duplicated(keep=False)]:
        rows.loc[at, "id"] = f"{rows['id'][at]} {file_digest(Path(rows['path'][at]))[:8]}"
    return rows.drop_duplicates("id", ignore_index=True)


def on_tracks(frames: pd.DataFrame, tracks: Sequence[StormTrack]) -> pd.DataFrame:
    """Frames whose names give a storm and a time, with what its track adds."""
    frames = frames.copy()
    for storm, part in frames[frames["dated"]].groupby("storm"):
        if track := next((each for each in tracks if each.is_called(str(storm))), None):
            lats, lons = track.position(part["time"].to_numpy())
            frames.loc[part.index, ["lat", "lon"]] = np.c_[lats, lons]
            frames.loc[part.index, "age"] = part["time"] - track.formed
            frames.loc[part.index, "storm"] = track.storm
        else:
            frames.loc[part.index, "note"] = _untracked(str(storm))
    return frames


def _row(image: Image, **found: Any) -> dict[str, Any]:
    own = {"id": image.name, "name": image.name, "storm": image.storm or "", "time": image.time}
    own |= {"problem": image.problem, "note": "", "path": image.files[0]}
    return own | {"image": json.dumps(asdict(image))} | found


def _untracked(storm: str) -> str:
    return f"The track has no storm {storm}, so only that storm's own files were used."


def _in_wide_views(
    images: list[Image], tracks: Sequence[StormTrack] | None
) -> Iterator[dict[str, Any]]:
    if images and tracks is None:
        cause = "is centred on no storm, so it needs a track that says where they are"
        raise InputError(f"{images[0].files[0]}: {cause}; give one with --track")
    times = np.array([image.time for image in images])
    present: list[dict[int, tuple[float, float]]] = [{} for _ in images]
    for number, lats, lons in _positions(tracks or (), times):
        for at in np.flatnonzero(np.isfinite(lats)):
            present[at][number] = lats[at], lons[at]
    for image, places in zip(images, present, strict=True):
        try:
            inside = list(compress(places, covers(image, list(places.values()))))
        except InputError as error:
            yield _row(image, problem=cause_of(error, image.files[0]))
            continue
        if not inside:
            yield _row(image, problem=NO_STORM if places else NO_STORM_THEN)
        for number in inside:
            assert tracks
            track = tracks[number]
            [lat], [lon] = track.position([image.time])
            where = {"lat": lat, "lon": lon, "age": image.time - track.formed, "track": number}
            yield _row(image, id=f"{image.name} {track.storm}", storm=track.storm, **where)


def _centred(images: list[Image], tracks: Sequence[StormTrack] | None) -> Iterator[dict[str, Any]]:
    """The images of one storm. Their own centres stand, and a track adds its name and age."""
    storm, times = str(images[0].storm), np.array([image.time for image in images])
    start, shared = np.nan, dict[str, Any](note=_untracked(storm) if tracks else "")
    lats = lons = np.full(len(images), np.nan)
    if serial := _SERIAL.match(storm):
        start = min(pd.to_datetime(f"{serial[1]} 12", format="%Y%j %H").timestamp(), times.min())
    if tracks and (number := _track_of(images, times, tracks)) is not None:
        track = tracks[number]
        lats, lons = track.position(times)
        # The serial number knows better than a track that was cut.
        if not np.isnan(track.formed) and not start < track.formed - DAY_SECONDS:
            start = track.formed
        note = f"The storm {storm} is taken for {track.storm}, whose track it follows."
        shared = {
            "storm": track.storm,
            "track": number,
            "note": note * (not track.is_called(storm)),
        }
    for image, lat, lon in zip(images, lats, lons, strict=True):
        centre = (lat, lon) if image.lat is None else (image.lat, image.lon)
        yield _row(image, lat=centre[0], lon=centre[1], age=image.time - start, **shared)


def _track_of(images: list[Image], times: Floats, tracks: Sequence[StormTrack]) -> int | None:
    """The storm of that name, or else the nearest."""
    own_lats, own_lons = np.array([(image.lat, image.lon) for image in images], float).T
    near = {}
    for number, lats, lons in _positions(tracks, times):
        if tracks[number].is_called(str(images[0].storm)):
            return number
        east = wrapped(lons - own_lons) * np.cos(np.radians(lats))
        near[number] = pd.Series(KM_PER_DEGREE * np.hypot(east, lats - own_lats)).dropna().median()
    return min(
        (n for n, km in near.items() if km <= _SAME_STORM_KM), key=near.__getitem__, default=None
    )


def _positions(tracks: Sequence[StormTrack], times: Floats) -> Iterator[tuple[int, Floats, Floats]]:
    for number, track in enumerate(tracks):
        if track.spans(times, margin=DAY_SECONDS).any():
            yield number, *track.readable_position(times)
