"""Pairing estimates with a track, by storm and time."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from skyfold.cli.scoring import estimates
from skyfold.cli.scoring.baseline import timed_baseline
from skyfold.cli.scoring.match import Columns, Match
from skyfold.cyclone.tracks import StormTrack, read_storm_tracks
from skyfold.cyclone.tracks.winds import TEN_MINUTE_RATIO
from skyfold.errors import InputError
from skyfold.settings import some
from skyfold.tables import Table

_SAME_STORM_KM = 150
_KM_PER_DEGREE = 111.2


def match_track(path: Path, truth: Path, named: Columns, baseline: Path | None) -> Match:
    """The rows for which the track gives a wind."""
    if any(named):
        raise InputError(f"{truth}: a best track has no columns to name; leave those options out")
    submission, rows = estimates.read_timed(path)
    predicted = estimates.predictions(submission, [estimates.estimate_column(submission)])
    failed = np.isnan(predicted[:, 0])
    submission.refuse(rows.duplicated() & ~failed, lambda _: "this image and storm come twice")
    usable = ~failed & rows["time"].notna().to_numpy()
    if not usable.any():
        raise InputError(f"{path}: no row has both a wind and a time")

    rows["track"] = None
    daily, interpolated = np.full((2, len(rows)), np.nan)
    spanned, notes = np.zeros(len(rows), bool), []
    for track, own in _pairs(submission, rows[usable], read_storm_tracks(truth), truth):
        times, storm = rows["time"].to_numpy()[own], rows["storm"][own[0]]
        daily[own], interpolated[own] = track.daily_maximum(times), track.interpolated(times)
        spanned[own] = track.spans(times)
        rows.loc[own, "track"] = pd.Series([track] * len(own), own)
        if not track.is_called(storm):
            notes.append(f"{storm} is taken to be {track.storm}, which was at its place and time.")
        if track.converted:
            ratio = f"divided by {TEN_MINUTE_RATIO}"
            notes.append(f"The ten-minute winds of {track.storm} are {ratio}, for one minute.")
    known = rows["track"].notna().to_numpy()
    if not known.any():
        raise InputError(f"{truth}: has no track of {some(sorted(set(rows['storm'][usable])))}")
    truths = {"daily_maximum": daily, "interpolated": interpolated}
    if submission.has("time"):
        del truths["daily_maximum"]  # It only stands in for the labels of the ioai contest.
    scored = np.isfinite(list(truths.values())).all(axis=0)
    if not spanned.any():
        raise InputError(f"{path}: every frame is outside its storm's time span in {truth}")
    if not scored.any():
        raise InputError(f"{truth}: gives no wind for the storms and times of {path}")

    # Sorting makes the intervals independent of the order of rows.
    kept = rows[scored].sort_values(["storm", "time", "id"])
    ends = estimates.bounds(submission)
    return Match(
        kept[["time"]].assign(storm=[track.storm for track in kept["track"]]),
        predicted[kept.index],
        {name: winds[kept.index] for name, winds in truths.items()},
        {
            "problem": rows["id"][failed].tolist(),
            "no_time": rows["id"][~failed & ~usable].tolist(),
            "unknown_storm": rows["id"][usable & ~known].tolist(),
            "outside_track": rows["id"][known & ~spanned].tolist(),
            "no_wind": rows["id"][spanned & ~scored].tolist(),
        },
        notes=notes,
        bounds=None if ends is None else ends[kept.index],
        baseline=timed_baseline(baseline, kept) if baseline else None,
        winds=True,
    )


def _pairs(
    submission: Table, rows: pd.DataFrame, tracks: list[StormTrack], truth: Path
) -> Iterator[tuple[StormTrack, pd.Index]]:
    """Each track that is used, with its rows."""
    if submission.has("lat") and submission.has("lon"):
        rows = rows.join(pd.DataFrame({name: submission.numbers(name) for name in ("lat", "lon")}))
    for storm, own in rows[rows["storm"] != ""].groupby("storm"):
        called = [track for track in tracks if track.is_called(str(storm))]
        if not called and "lat" in own:
            called = [track for track in tracks if _is_at(track, own)]
        # Names come back in later years, so the time decides.
        cover = np.array([track.spans(own["time"]) for track in called])
        if not len(cover):
            continue
        if (rival := cover[:, cover.sum(axis=0) > 1].any(axis=1)).any():
            rivals = some([called[index].storm for index in np.flatnonzero(rival)])
            raise InputError(f"{truth}: {storm} could be any of {rivals}; keep one track of it")
        chosen = np.where(cover.any(axis=0), cover.argmax(axis=0), cover.sum(axis=1).argmax())
        yield from ((called[index], own.index[chosen == index]) for index in np.unique(chosen))


def _is_at(track: StormTrack, rows: pd.DataFrame) -> bool:
    """HURSAT, for one, gives a storm an id that HURDAT2 does not know."""
    times = rows["time"].to_numpy()
    if not track.spans(times).any():
        return False
    lats, lons = track.readable_position(times)
    east = ((rows["lon"] - lons + 180) % 360 - 180) * np.cos(np.radians(lats))
    kilometres = ((east**2 + (rows["lat"] - lats) ** 2) ** 0.5 * _KM_PER_DEGREE).dropna()
    return len(kilometres) > 0 and bool(kilometres.median() <= _SAME_STORM_KM)
