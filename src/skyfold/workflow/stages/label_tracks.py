"""Training rows from the tracks that cameras saw."""

import shutil
from pathlib import Path

import pandas as pd

from skyfold.demo.marker import MARKER
from skyfold.radar.camera_matching import OUTCOMES, match_detections, track_labels
from skyfold.radar.site_files import read_detections
from skyfold.radar.spells import spell_numbers
from skyfold.tables import write_csv
from skyfold.workflow.deployment import Cameras
from skyfold.workflow.files import write_json
from skyfold.workflow.layouts.tracks import REQUIRED
from skyfold.workflow.runner import Work
from skyfold.workflow.stages.decode_tracks import decoded
from skyfold.workflow.stages.track_files import as_timestamps, read_raw_tracks

SIGHTING_GAP_S = 60
"""Tracks of one class this close in time may be one flock, so no fold may split them."""


def label_tracks(work: Work) -> None:
    [folder] = work.outputs
    folder.mkdir()
    cameras = Cameras(**work.settings["cameras"])
    detections = read_detections(Path(cameras.detections), work.settings["classes"], cameras.rename)
    raw = read_raw_tracks(Path(cameras.tracks))
    matched = match_detections(decoded(raw, cameras.tracks), detections, cameras)
    labels = track_labels(matched)

    write_csv(_training_rows(raw, labels), folder / "train.csv")
    listed = matched[["line", "time", "class", "confidence", "candidates", "track_id", "outcome"]]
    write_csv(listed.assign(time=as_timestamps(listed["time"])), folder / "matches.csv")
    counts = {
        "tracks": len(raw),
        "labelled": len(labels),
        "classes": labels.value_counts().sort_index().to_dict(),
        "detections": {name: int((matched["outcome"] == name).sum()) for name in OUTCOMES},
    }
    write_json(folder / "counts.json", counts)
    if (marker := Path(cameras.tracks).with_name(MARKER)).exists():
        shutil.copy(marker, folder)


def _training_rows(raw: pd.DataFrame, labels: pd.Series) -> pd.DataFrame:
    rows = raw[raw["id"].isin(labels.index)]
    label = rows["id"].map(labels)
    sighting = rows["id"].copy()
    for _, alike in rows.groupby(label):
        spells = spell_numbers(alike["start"], alike["end"] + SIGHTING_GAP_S)
        sighting[alike.index] = "camera-" + alike.groupby(spells)["id"].transform("first")
    return rows.assign(
        track_id=rows["id"],
        timestamp_start_radar_utc=as_timestamps(rows["start"]),
        timestamp_end_radar_utc=as_timestamps(rows["end"]),
    )[REQUIRED].assign(primary_observation_id=sighting, bird_group=label)
