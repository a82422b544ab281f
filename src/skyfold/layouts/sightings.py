"""Which storm each satellite image shows, and where: from the file itself, or from a track."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skyfold.cyclone.satellite import Image, covers, is_satellite_file, list_images
from skyfold.cyclone.satellite.image import degrees_east
from skyfold.cyclone.tracks import StormTrack
from skyfold.errors import InputError
from skyfold.learn.splits import DAY_SECONDS

NO_STORM = "no storm of the track is in it"

_SERIAL = re.compile(r"(\d{7})[NS]\d{5}")
"""An IBTrACS serial number starts with the year and day of the storm's first fix."""
_SAME_STORM_DEGREES = 3.0


def satellite_files(paths: Iterable[Path]) -> list[Path]:
    """Those among these files, and in and below these folders."""
    found: list[Path] = []
    for path in paths:
        found += [path] * path.is_file()
        for parent, children, names in os.walk(path, followlinks=True):
            children[:] = sorted(child for child in children if child[0] != ".")
            found += (Path(parent, name) for name in sorted(names) if name[0] != ".")
    return list(filter(is_satellite_file, dict.fromkeys(found)))


def sightings(files: list[Path], tracks: Sequence[StormTrack] | None) -> pd.DataFrame:
    """A row for each storm in each image, and one with a `problem` for an image without any."""
    images = list_images(files)
    times = np.array([image.time for image in images])
    present: list[list[dict[str, Any]]] = [[] for _ in images]
    for number, track in enumerate(tracks or ()):
        if not track.spans(times, margin=DAY_SECONDS).any():
            continue
        lats, lons = track.readable_position(times)
        for at in np.flatnonzero(np.isfinite(lats)):
            seen = {"storm": track.storm, "lat": lats[at], "lon": lons[at], "track": number}
            present[at].append(seen | {"age": times[at] - track.times[0]})
    rows = pd.DataFrame(
        [row for pair in zip(images, present, strict=True) for row in _rows(*pair, tracks)],
        columns=["id", "name", "storm", "time", "age", "lat", "lon", "track", "problem", "image"],
    ).astype(dict.fromkeys(("time", "age", "lat", "lon", "track"), float))
    for _, part in rows.groupby("track"):
        assert tracks
        tracks[int(part["track"].iloc[0])].position(part["time"])  # raises any flaw of its entry
    # Without a track, the hour of the first fix is unknown, but no frame comes before it.
    rows["age"] -= rows.groupby("storm")["age"].transform("min").clip(upper=0)
    return rows.assign(path=[json.loads(image)["files"][0] for image in rows["image"]])


def on_tracks(frames: pd.DataFrame, tracks: Sequence[StormTrack]) -> pd.DataFrame:
    """Frames whose names give a storm and a time, with what its track adds."""
    frames = frames.copy()
    for storm, part in frames[frames["dated"]].groupby("storm"):
        if track := next((each for each in tracks if each.is_called(str(storm))), None):
            lats, lons = track.position(part["time"].to_numpy())
            ages = (part["time"] - track.times[0]).where(np.isfinite(lats))
            frames.loc[part.index, ["lat", "lon", "age"]] = np.c_[lats, lons, ages]
            frames.loc[part.index, "storm"] = track.storm
    return frames


def _rows(
    image: Image, present: list[dict[str, Any]], tracks: Sequence[StormTrack] | None
) -> Iterator[dict[str, Any]]:
    own = {"id": image.name, "name": image.name, "storm": image.storm or "", "time": image.time}
    own |= {"problem": image.problem, "image": json.dumps(asdict(image))}
    if image.problem:
        yield own
    elif image.storm:
        yield own | _centred(image, present, tracks or ())
    elif tracks is None:
        cause = "is centred on no storm, so it needs a track that says where they are"
        raise InputError(f"{image.files[0]}: {cause}; give one with --track")
    else:
        inside = covers(image, [(each["lat"], each["lon"]) for each in present]) if present else []
        storms = [each for each, is_inside in zip(present, inside, strict=True) if is_inside]
        for each in storms:
            yield own | each | {"id": f"{image.name} {each['storm']}"}
        if not storms:
            yield own | {"problem": NO_STORM}


def _centred(
    image: Image, present: list[dict[str, Any]], tracks: Sequence[StormTrack]
) -> dict[str, Any]:
    """The file's own centre stands. A track adds the storm's name and age."""
    assert image.storm
    centre = {} if image.lat is None else {"lat": image.lat, "lon": image.lon}
    named = [each for each in present if tracks[each["track"]].is_called(image.storm)]
    near = sorted(present, key=lambda each: _degrees_from(image, each))
    for each in (*named, *(n for n in near if _degrees_from(image, n) < _SAME_STORM_DEGREES)):
        return each | centre
    if serial := _SERIAL.match(image.storm):
        noon = pd.to_datetime(f"{serial[1]} 12", format="%Y%j %H").timestamp()
        return centre | {"age": image.time - noon}
    return centre


def _degrees_from(image: Image, place: dict[str, Any]) -> float:
    if image.lat is None or image.lon is None:
        return np.inf
    east = degrees_east(place["lon"], image.lon)
    return float(np.hypot(east * np.cos(np.radians(image.lat)), place["lat"] - image.lat))
