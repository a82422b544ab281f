"""EWKB to points."""

from pathlib import Path

import pandas as pd

from skyfold.errors import InputError
from skyfold.radar import ewkb
from skyfold.radar.tracks import TrackError, Tracks
from skyfold.workflow.arrow_files import read_arrow, write_arrow
from skyfold.workflow.runner import Work


def decode_tracks(work: Work) -> None:
    tracks = decoded(read_arrow(work.inputs["shard"]).to_pandas(), work.settings["file"])
    write_arrow(tracks.to_arrow(), work.outputs[0])


def decoded(raw: pd.DataFrame, file: str | Path) -> Tracks:
    try:
        return ewkb.decode_tracks(raw)
    except TrackError as error:
        row = raw.iloc[error.position]
        raise InputError(f"{file}, line {row['line']}: track {row['id']}: {error}") from error
