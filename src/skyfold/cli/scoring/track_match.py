"""Pairing frames with a best track, by the storm and the time in their names."""

from pathlib import Path

import numpy as np

from skyfold.cli.scoring.columns import others
from skyfold.cli.scoring.match import Columns, Match
from skyfold.cyclone.best_track import read_best_tracks, storm_code
from skyfold.errors import InputError
from skyfold.layouts.ioai import Ioai
from skyfold.settings import some
from skyfold.tables import read_table


def match_track(path: Path, truth: Path, named: Columns) -> Match:
    if any(named):
        raise InputError(f"{truth}: a best track has no columns to name; leave those options out")
    submission = read_table(path, Ioai.required)
    rows = Ioai().rows(submission)
    outputs = others(submission, "Filename")
    predicted = submission.numbers(outputs[0] if len(outputs) == 1 else "WindSpeed", blank_ok=False)
    rows["storm"] = rows["storm"].map(storm_code)
    storms = sorted(rows["storm"].unique())
    tracks = read_best_tracks(truth, storms)
    if not tracks:
        raise InputError(f"{truth}: has no track of {some(storms)}")

    daily, interpolated = np.full((2, len(rows)), np.nan)
    for storm, track in tracks.items():
        own = (rows["storm"] == storm).to_numpy()
        times = rows["time"].to_numpy()[own]
        daily[own], interpolated[own] = track.daily_maximum(times), track.interpolated(times)
    known, scored = rows["storm"].isin(tracks), np.isfinite(daily + interpolated)
    if not scored.any():
        raise InputError(f"{path}: every frame is outside its storm's time span in {truth}")
    return Match(
        rows[scored],
        predicted[scored, None],
        {"daily_maximum": daily[scored], "interpolated": interpolated[scored]},
        {
            "unknown_storm": rows["id"][~known].tolist(),
            "outside_track": rows["id"][known & ~scored].tolist(),
        },
    )
