"""A saved model applied to raw images, tracks or rows, through the feature code of training."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import pandas as pd

from skyfold.context import Context
from skyfold.errors import InputError
from skyfold.tables import iter_table
from skyfold.workflow.feature_sets import FEATURE_SETS
from skyfold.workflow.feature_tables import split_sets, with_context
from skyfold.workflow.fitted_model import FittedModel
from skyfold.workflow.model_folder import EARLIER, WEATHER

Input: TypeAlias = str | PathLike[str] | pd.DataFrame
Part = tuple[pd.DataFrame, dict[str, pd.DataFrame]]
"""Some rows, and their own features by set."""

_FRAMES_AT_ONCE, _ROWS_AT_ONCE = 20, 25_000


class Model(FittedModel):
    """`Model("results/storms/model").predict("frame.jpg")`."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder)
        super().__init__(self.folder)

    def predict(
        self,
        *inputs: Input,
        knmi: Sequence[str | PathLike[str]] = (),
        open_meteo: Sequence[str | PathLike[str]] = (),
        progress: bool = False,
    ) -> pd.DataFrame:
        """One row per frame, track or row. `attrs["notes"]` says what else is worth knowing.

        History and flock context come from the rows given in one call.
        """
        table, rows = self.features(*inputs, knmi=knmi, open_meteo=open_meteo, progress=progress)
        predictions = self.predict_features(table, rows)
        predictions.attrs["notes"] = table.attrs["notes"]
        return predictions

    def features(
        self,
        *inputs: Input,
        knmi: Sequence[str | PathLike[str]] = (),
        open_meteo: Sequence[str | PathLike[str]] = (),
        progress: bool = False,
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The feature table of these inputs, and where and when its rows are."""
        notes = ["The model was trained on simulated data."] * self.description.simulated
        with _as_files(inputs) as paths:
            if self.description.has_images:
                parts, total = self._frames(paths, notes)
            else:
                parts, total = self._tables(paths), None
            rows, own = _concatenated(parts, total, progress)
        for repeated in rows["id"][rows["id"].duplicated()][:1]:
            raise InputError(f"the id '{repeated}' is in the input twice")
        weather = self._weather(knmi, open_meteo, rows, notes)
        table = with_context(
            rows,
            own,
            self.about.context,
            self.about.options,
            weather=weather,
            earlier=self._earlier,
        )
        table.attrs["notes"] = notes
        return table, rows

    def _sets(self, source: str) -> dict[str, dict[str, Any]]:
        """The sets that are made from this source, each with its options."""
        return {
            name: self.description.options(each.options) | self.about.options.get(name, {})
            for name in self.about.sets
            if (each := FEATURE_SETS[name]).source == source
        }

    def _frames(self, paths: list[Path], notes: list[str]) -> tuple[Iterator[Part], int]:
        from skyfold.workflow.layouts.new_frames import list_frames
        from skyfold.workflow.stages.measure_frames import frame_features

        frames = list_frames(paths, self.description.layout)
        looks_back = any(FEATURE_SETS[name].looks_back for name in self.about.context)
        if looks_back and (untimed := frames["untimed"].sum()):
            notes.append(
                f"{untimed} frame(s) are in no table with a storm and a time, so each was "
                "estimated alone, which is less accurate."
            )

        def measure(rows: pd.DataFrame) -> Part:
            own: dict[str, pd.DataFrame] = {}
            for kind, read in self._map_readers.items():
                maps = ((path, read(Path(path))) for path in rows["path"])
                own |= frame_features(maps, self._sets(kind))[1]
            return rows, own

        starts = range(0, len(frames), _FRAMES_AT_ONCE)
        return (measure(frames[at : at + _FRAMES_AT_ONCE]) for at in starts), len(frames)

    @cached_property
    def _map_readers(self) -> dict[str, Callable[[Path], Any]]:
        from skyfold.workflow.stages.decode_frames import map_reader

        kinds = [kind for kind in ("coldness", "kelvin") if self._sets(kind)]
        return {kind: map_reader(kind, **self.description.camera(kind)) for kind in kinds}

    def _tables(self, paths: list[Path]) -> Iterator[Part]:
        if self.description.layout == "table":
            from skyfold.workflow.layouts.table import typed_rows

            for path in paths:
                for table in iter_table(path, [self.description.id], _ROWS_AT_ONCE):
                    rows, features = typed_rows(table, self.description)
                    yield rows, split_sets(features)
            return

        from skyfold.workflow.layouts.tracks import REQUIRED, raw_tracks
        from skyfold.workflow.stages.decode_tracks import decoded
        from skyfold.workflow.stages.measure_tracks import track_features

        sets = self._sets("points")
        for path in paths:
            for table in iter_table(path, REQUIRED, _ROWS_AT_ONCE):
                tracks = decoded(raw_tracks(table), path)
                yield tracks.rows(), track_features(tracks, sets)

    @cached_property
    def _earlier(self) -> Part | None:
        if not (self.folder / EARLIER).exists():
            return None
        sets = split_sets(pd.read_parquet(self.folder / EARLIER))
        return sets.pop("rows").reset_index(), sets

    @cached_property
    def _stored_weather(self) -> pd.DataFrame | None:
        return pd.read_parquet(self.folder / WEATHER) if (self.folder / WEATHER).exists() else None

    def _weather(
        self, knmi: Sequence[Any], open_meteo: Sequence[Any], rows: pd.DataFrame, notes: list[str]
    ) -> pd.DataFrame | None:
        if (weather := self._stored_weather) is None:
            if knmi or open_meteo:
                notes.append("The model was trained without weather, so that was not used.")
            return None
        from skyfold.radar.weather import combine_weather, read_weather
        from skyfold.radar.weather_features import missing_hours

        if knmi or open_meteo:
            given = read_weather([*map(Path, knmi)], [*map(Path, open_meteo)])
            weather = combine_weather([given, weather])[weather.columns]
        if missing := missing_hours(Context(rows, rows, weather)):
            notes.append(f"{missing} hour(s) have no weather; give it with --knmi or --open-meteo.")
        return weather


@contextmanager
def _as_files(inputs: Sequence[Input]) -> Iterator[list[Path]]:
    """A DataFrame goes through a file too, so that one reader checks all tables."""
    if not inputs:
        raise InputError("nothing to predict: give images or a table")
    with TemporaryDirectory() as folder:
        paths = []
        for number, each in enumerate(inputs):
            if isinstance(each, pd.DataFrame):
                paths.append(Path(folder, f"DataFrame {number + 1}.parquet"))
                each.to_parquet(paths[-1], compression=None)
            elif Path(each).exists():
                paths.append(Path(each))
            else:
                raise InputError(f"{each}: no such file or folder")
        yield paths


def _concatenated(parts: Iterable[Part], total: int | None, progress: bool) -> Part:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    done = []
    with Progress(
        *columns, console=Console(stderr=True), disable=not progress, transient=True
    ) as bar:
        task = bar.add_task("Measuring", total=total)
        for part in parts:
            done.append(part)
            bar.advance(task, len(part[0]))
    rows = pd.concat([rows for rows, _ in done], ignore_index=True)
    return rows, {name: pd.concat([own[name] for _, own in done]) for name in done[0][1]}
