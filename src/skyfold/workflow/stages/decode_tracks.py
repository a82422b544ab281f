"""EWKB to points."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from skyfold.errors import InputError
from skyfold.radar import ewkb
from skyfold.radar.tracks import TrackError, Tracks
from skyfold.workflow.runner import Work


def decode_tracks(work: Work) -> None:
    table = decoded(pd.read_parquet(work.inputs["shard"]), work.settings["file"]).to_arrow()
    with pa.ipc.new_file(str(work.outputs[0]), table.schema) as writer:
        writer.write_table(table)


def decoded(raw: pd.DataFrame, file: str | Path) -> Tracks:
    try:
        return ewkb.decode_tracks(raw)
    except TrackError as error:
        row = raw.iloc[error.position]
        raise InputError(f"{file}, line {row['line']}: track {row['id']}: {error}") from error
