"""The `plots` layout: tables with one row per radar plot, under a site's own headers."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from pydantic import Field, ValidationError, model_validator

from skyfold.arrow_files import read_arrow, write_arrow
from skyfold.config.description import Description
from skyfold.errors import InputError
from skyfold.layouts.base import Layout, Part, Request
from skyfold.layouts.labels import respell, spelling_key
from skyfold.layouts.new_tracks import measure_tracks
from skyfold.layouts.plot_table import read_plot_table
from skyfold.layouts.plot_tracks import PlotTracks
from skyfold.layouts.staging import Dataset, SplitData, Staging, find_table, require_table
from skyfold.radar.tracks import Tracks
from skyfold.report.run import Run, Sections
from skyfold.settings import Settings, explain
from skyfold.tables import normalise
from skyfold.tables.writer import as_timestamps

SHARD_TRACKS = 25_000
_PROBE_TRACKS, _PROBE_PLOTS = 9, 100
_ALWAYS = {"track", "time", "lon", "lat", "altitude"}
_OBSERVED = {"label", "group"}


class Names(Settings):
    """The header of each column."""

    track: str = "track"
    time: str = "time"
    lon: str = "lon"
    lat: str = "lat"
    altitude: str = "altitude"
    rcs: str = "rcs"
    size: str = "size"
    airspeed: str = "airspeed"
    label: str = "label"
    group: str = "group"

    @model_validator(mode="after")
    def _check_distinct(self) -> Self:
        roles: dict[str, str] = {}
        for role, header in self.model_dump(include=self.given(), exclude=_OBSERVED).items():
            if (other := roles.setdefault(normalise(header), role)) != role:
                raise ValueError(f"'{other}' and '{role}' are both the column '{header}'")
        return self

    def given(self) -> set[str]:
        """The roles that the training table must have."""
        return _ALWAYS | self.model_fields_set | {"label"}


class Keys(Settings):
    """A task's keys that say how to read its plots."""

    names: Names = Field(default_factory=Names)
    pause: Annotated[float, Field(ge=1, allow_inf_nan=False)] = 60.0
    """An id that returns after more seconds than this is a new track."""


class Plots(Layout):
    """Radar tracks, each spread over rows in any order."""

    noun = "tracks"

    def read(self, task: dict[str, Any], staging: Staging) -> Dataset:
        """Gather the plots of a data folder into tracks, and stage them."""
        try:
            keys = Keys(
                **{key: task[key] for key in Keys.model_fields if task.get(key) is not None}
            )
        except ValidationError as error:
            raise explain(error) from None
        data, names = Path(task["data"]), keys.names
        required = names.model_dump(include=names.given())
        # A column called `size` is no size class if it was given another role.
        taken = set(map(normalise, required.values()))
        optional = {role: header for role, header in names if normalise(header) not in taken}

        path = staging.use(require_table(data, "train"))
        tracks = PlotTracks(read_plot_table([path], required, optional), keys.pause)
        found = names.model_dump(include=set(tracks.plots.columns), exclude=_OBSERVED)
        splits, notes = {"train": _stage("train", tracks, staging, [])}, _notes(tracks, keys.pause)
        forms = tracks.plots.forms
        del tracks  # One table at a time is in memory.
        labels = splits["train"].labels
        assert labels is not None
        classes = sorted(labels["label"].dropna().unique())
        if len(classes) == 1:
            raise InputError(f"{path}: every label is '{classes[0]}'; two classes are needed")
        if test := find_table(data, "test"):
            table = read_plot_table([staging.use(test)], found, {"label": names.label}, forms)
            splits["test"] = _stage("test", PlotTracks(table, keys.pause), staging, classes)

        first = Tracks.from_arrow(read_arrow(staging.folder / "train-000.arrow"))
        _probe(first)[list(found)].rename(columns=found).to_parquet(staging.probe("plots.parquet"))
        reading = {"names": found, "pause": keys.pause}
        description = Description(task["layout"], names.track, names.label, classes, plots=reading)
        description.forms = forms
        return Dataset(description, splits, ["points", "time", "position"], notes)

    def measure(self, paths: list[Path], request: Request) -> Iterator[Part]:
        """The features of the tracks in new tables of plots."""
        reading = request.description.plots
        assert reading is not None
        # The files are one table, since a track may run on into the next hour's file.
        table = read_plot_table(paths, reading["names"], {}, request.description.forms)
        found = PlotTracks(table, reading["pause"])
        for tracks in found.shards(SHARD_TRACKS):
            yield measure_tracks(tracks, request)

    def report_sections(self, run: Run) -> Sections:
        """Sample tracks of each class."""
        from skyfold.report.tracks import track_sections

        return track_sections(run)


def _stage(split: str, tracks: PlotTracks, staging: Staging, classes: list[str]) -> SplitData:
    labels = None
    if "label" in tracks.plots.columns:
        labels = pd.DataFrame({"label": respell(tracks.shared("label", spelling_key), classes)})
        if "group" in tracks.plots.columns:
            labels["group"] = tracks.shared("group")
            lacking = labels["group"].isna() & labels["label"].notna()
            tracks.refuse(lacking, "it has a label, but no group on any of its plots")
    shards = {}
    for number, shard in enumerate(tracks.shards(staging.shard_rows or SHARD_TRACKS)):
        name = f"{split}-{number:03}"
        content = staging.store(f"{name}.arrow", partial(write_arrow, shard.to_arrow()))
        shards[name] = content, len(shard)
    return SplitData(tracks.plots.paths[0], tracks.rows, shards, labels)


def _notes(tracks: PlotTracks, pause: float) -> list[str]:
    notes, total = [], len(tracks.counts)
    if reused := tracks.reused.sum():
        example = tracks.rows["id"][tracks.reused].iloc[0]
        notes.append(
            f"{reused} of {total} training tracks reuse an id after a 'pause' of over {pause:g} s, "
            f"and are named like {example}."
        )
    if (short := (tracks.counts < 3).sum()) > total / 2:
        notes.append(
            f"{short} of {total} training tracks have under 3 plots; is 'pause' too short?"
        )
    if copies := len(tracks.plots.columns["time"]) - tracks.counts.sum():
        notes.append(f"{copies} training plots are copies of others, and are left out.")
    return notes


def _probe(tracks: Tracks) -> pd.DataFrame:
    """The first plots of the longest tracks, by role."""
    counts = np.diff(tracks.offsets)
    longest = np.argsort(-counts, kind="stable")[:_PROBE_TRACKS]
    at = np.concatenate([np.arange(*tracks.offsets[i : i + 2])[:_PROBE_PLOTS] for i in longest])
    summary = tracks.summary.iloc[np.searchsorted(tracks.offsets, at, "right") - 1]
    return summary.reset_index(drop=True).assign(
        track=summary["id"].array,
        size=summary["radar_bird_size"].array,
        time=lambda plots: as_timestamps(plots["start"] + tracks.seconds[at]),
        lon=tracks.lon[at],
        lat=tracks.lat[at],
        altitude=tracks.alt[at],
        rcs=tracks.rcs[at],
    )
