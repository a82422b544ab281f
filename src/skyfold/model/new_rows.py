"""The feature table of new data, made by the feature code of training."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from typing import TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from skyfold.config import feature_sets
from skyfold.config.feature_sets import FEATURE_SETS
from skyfold.context import Context
from skyfold.errors import InputError
from skyfold.layouts.base import Part, Request, layout_named
from skyfold.model.feature_files import giving_way
from skyfold.model.feature_tables import (
    History,
    context_features,
    joined,
    problem_notes,
    without_problems,
)
from skyfold.model.folder import EARLIER, WEATHER, ModelInfo
from skyfold.places import coarse_time_notes
from skyfold.radar.policy import Policy

Input: TypeAlias = str | PathLike[str] | pd.DataFrame
WeatherFiles: TypeAlias = Sequence[str | PathLike[str]]


class Measurer:
    """It needs a saved model's folder, but none of its fitted members."""

    def __init__(self, folder: Path, info: ModelInfo, policy: Policy | None = None) -> None:
        self.folder, self.info, self.policy = folder, info, policy
        self.layout = layout_named(info.description.layout)

    def measure(
        self,
        paths: list[Path],
        knmi: WeatherFiles = (),
        open_meteo: WeatherFiles = (),
        progress: bool = False,
        track: str | PathLike[str] | None = None,
        drawn: bool = False,
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The features, with `attrs["notes"]`, and where and when each row is.

        Rows with a `problem` have no features, and no other row's context includes them.
        """
        info = self.info
        notes = ["The model was trained on simulated data."] * info.description.simulated
        if track and not info.description.grid:
            raise InputError(f"{track}: a track is for a model of storms, and this is none")
        request = replace(self._request, track=Path(track) if track else None, drawn=drawn)
        parts = self.layout.measure(paths, request)
        rows, sets = _concatenated(_with_progress(parts) if progress else parts)
        if (repeated := rows["id"].duplicated()).any():
            raise InputError(f"the id '{rows['id'][repeated.argmax()]}' is in the input twice")
        notes += filter(None, rows["note"].unique()) if "note" in rows else ()
        if any(FEATURE_SETS[name].looks_back for name in info.context):
            notes += self.layout.notes_on_history(rows, self._history and self._history[1])
        if info.ensemble.get("youth"):
            notes += self.layout.notes_on_youth(rows)
        every_row, rows = rows, without_problems(rows)
        notes += problem_notes(every_row, self.layout.noun)
        if info.consensus or "flock" in info.context:
            notes += coarse_time_notes(rows, self.layout.noun)
        weather = self._weather(knmi, open_meteo, rows, notes)
        for name, bases in info.context.items() if len(rows) else ():
            context = Context(joined({b: sets[b] for b in bases}, rows["id"]), rows, weather)
            history = self._history and self._earlier(self._history, bases)
            options = self._request.options[name]
            sets[name] = context_features(name, context, options, history)
        for name, reserved in info.reserved.items() if len(rows) else ():
            sets[name] = sets[name].set_axis(giving_way(sets[name], name, reserved), axis=1)
        table = joined(sets, rows["id"])
        table.attrs["notes"] = notes
        return table, every_row

    def features(self, paths: list[Path]) -> pd.DataFrame:
        """The features alone."""
        table = self.measure(paths)[0]
        table.attrs = {}
        return table

    @cached_property
    def _request(self) -> Request:
        info = self.info
        options = {
            name: info.description.options(FEATURE_SETS[name].options) | info.options.get(name, {})
            for name in info.sets
        }
        needs_time = bool(info.context or info.consensus or info.ensemble["usual_mix"])
        return Request(info.description, options, needs_time, policy=self.policy)

    @cached_property
    def _history(self) -> History | None:
        if not (series := self.info.description.series) or not (self.folder / EARLIER).exists():
            return None
        table = pd.read_parquet(self.folder / EARLIER)
        return series, table[[series, "time"]].reset_index(), table

    @staticmethod
    def _earlier(history: History, bases: list[str]) -> History:
        series, rows, table = history
        columns = [column for name in bases for column in table.attrs["sets"].get(name, ())]
        return series, rows, table[columns]

    @cached_property
    def _stored_weather(self) -> pd.DataFrame | None:
        return pd.read_parquet(self.folder / WEATHER) if (self.folder / WEATHER).exists() else None

    def _weather(
        self, knmi: WeatherFiles, open_meteo: WeatherFiles, rows: pd.DataFrame, notes: list[str]
    ) -> pd.DataFrame | None:
        if (weather := self._stored_weather) is None:
            if knmi or open_meteo:
                notes.append("The model was trained without weather, so that was not used.")
            return None
        if knmi or open_meteo:
            read = resolve_name(feature_sets.READ_WEATHER)
            given = read([*map(Path, knmi)], [*map(Path, open_meteo)])
            weather = resolve_name(feature_sets.COMBINE_WEATHER)([given, weather])[weather.columns]
        if missing := resolve_name(feature_sets.MISSING_HOURS)(Context(rows, rows, weather)):
            notes.append(f"{missing} hour(s) have no weather; give it with --knmi or --open-meteo.")
        return weather


@contextmanager
def as_files(inputs: Sequence[Input]) -> Iterator[list[Path]]:
    """A DataFrame goes through a file too, so that one reader checks all tables."""
    if not inputs:
        raise InputError("nothing to predict: give images or a table")
    with TemporaryDirectory() as folder:
        paths = []
        for number, each in enumerate(inputs):
            if isinstance(each, pd.DataFrame):
                paths.append(Path(folder, f"DataFrame {number + 1}.parquet"))
                _save(each, paths[-1])
            elif not isinstance(each, str | PathLike):
                raise InputError(f"give paths or DataFrames, not a {type(each).__name__}")
            elif Path(each).exists():
                paths.append(Path(each))
            else:
                raise InputError(f"{each}: no such file or folder")
        try:
            yield paths
        except InputError as error:
            raise InputError(
                re.sub(rf"{re.escape(folder)}.(DataFrame \d+)\.parquet", r"\1", str(error))
            ) from None


def _save(frame: pd.DataFrame, path: Path) -> None:
    """Arrow takes one type to a column, so mixed ones become text, as they would in a CSV file."""
    frame = frame.rename(columns=str)
    named = [name for name in frame.index.names if name is not None and name not in frame]
    frame = frame.reset_index(named) if named else frame
    if frame.columns.has_duplicates:
        twin = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"{path.stem}: two columns are called '{twin}'; rename one")
    for name in frame.select_dtypes(["object", "category"], exclude="str"):
        try:
            pa.array(frame[name])
        except (pa.ArrowException, OverflowError):
            frame[name] = frame[name].astype(object).astype("str")
    table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata()
    pq.write_table(table, path, compression=None, use_dictionary=False, write_statistics=False)


def _with_progress(parts: Iterable[Part]) -> Iterator[Part]:
    from rich.console import Console

    with Console(stderr=True).status("Measuring") as status:
        done = 0
        for part in parts:
            done += len(part[0])
            status.update(f"Measuring: {done:,} done")
            yield part


def _concatenated(parts: Iterable[Part]) -> Part:
    done = list(parts)
    rows = pd.concat([rows for rows, _ in done], ignore_index=True)
    # A part in which every row has a problem has no columns either.
    measured = [own for _, own in done if any(map(len, own.values()))] or [{}]
    return rows, {name: pd.concat([own[name] for own in measured]) for name in measured[0]}
