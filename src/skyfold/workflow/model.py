"""A saved model applied to raw images, tracks or rows, through the feature code of training."""

from collections.abc import Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from skyfold.context import Context
from skyfold.workflow.feature_tables import split_sets, with_context
from skyfold.workflow.fitted_model import FittedModel
from skyfold.workflow.model_folder import EARLIER, WEATHER
from skyfold.workflow.new_rows import Input, Part, measure_inputs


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
        rows, own = measure_inputs(inputs, self.about, progress)
        if self._earlier:
            from skyfold.workflow.layouts.new_frames import history_notes

            notes += history_notes(rows, self._earlier[0])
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
