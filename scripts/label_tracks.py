import shutil
from pathlib import Path
from typing import Any

from skyfold.config.deployment import Cameras
from skyfold.demo.marker import MARKER
from skyfold.files import write_json
from skyfold.layouts.aicup import as_table, read_raw_tracks
from skyfold.radar.camera_matching import OUTCOMES, match_detections, sightings, track_labels
from skyfold.radar.ewkb import decoded
from skyfold.radar.site_files import read_detections
from skyfold.tables.writer import as_timestamps, write_csv
from skyfold.workflow.job import running

snakemake: Any

with running(snakemake) as job:
    settings, folder = job.params.settings, job.output.folder
    cameras, classes = Cameras(**settings["cameras"]), settings["description"]["classes"]
    detections = read_detections(job.input.detections, classes, cameras.rename)
    raw = read_raw_tracks(job.input.tracks)
    matched = match_detections(decoded(raw, job.input.tracks), detections, cameras)
    labels = track_labels(matched)

    folder.mkdir()
    seen = raw[raw["id"].isin(labels.index)]
    label = seen["id"].map(labels)
    rows = as_table(seen).assign(primary_observation_id=sightings(seen, label), bird_group=label)
    write_csv(rows, folder / "train.csv")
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
