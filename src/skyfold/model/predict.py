"""A saved model applied to raw data, through the feature code of training."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path

import pandas as pd

from skyfold.config.feature_sets import FEATURE_SETS
from skyfold.config.plugins import load_plugin
from skyfold.errors import InputError
from skyfold.learn.novelty import far_columns
from skyfold.model.feature_tables import without_problems
from skyfold.model.fitted import FittedModel, naming_damage
from skyfold.model.folder import PROBE
from skyfold.model.new_rows import Input, Measurer, WeatherFiles, as_files
from skyfold.model.probe import check_probe
from skyfold.model.saved_policy import POLICY, class_probabilities, read_policy
from skyfold.model.submission import detail_header
from skyfold.paths import SHIPPED
from skyfold.radar.curtailment import decide

_EXPOSURE = ["rotor_seconds", "turbine", "distance_m", "exposure"]


class Model(FittedModel):
    """`Model("results/storms/model").predict("frame.jpg")`, or the shipped `Model("cyclone")`.

    It runs no code but Skyfold's and that of the `plugins` that you name.
    """

    def __init__(
        self, folder: str | PathLike[str], plugins: Sequence[str | PathLike[str]] = ()
    ) -> None:
        for plugin in plugins:
            load_plugin(Path(plugin))
        is_shipped = str(folder) in SHIPPED and not Path(folder).is_dir()
        self.folder = SHIPPED[str(folder)] if is_shipped else Path(folder)
        super().__init__(self.folder)
        self._name = str(Path(*Path(folder).parts[-2:]))
        self.policy = None
        """The curtailment policy of the run that made the model, if it had one."""
        if (self.folder / POLICY).exists():
            with naming_damage(self.folder):
                self.policy = read_policy(self.folder / POLICY)
        self._measurer = Measurer(self.folder.absolute(), self.info, self.policy)
        if (self.folder / PROBE).exists():
            with naming_damage(self.folder):
                check_probe(self.folder / PROBE, Measurer(self.folder, self.info).features)

    def predict(
        self,
        *inputs: Input,
        knmi: WeatherFiles = (),
        open_meteo: WeatherFiles = (),
        progress: bool = False,
        track: str | PathLike[str] | None = None,
        extrapolate: bool = False,
        report: str | PathLike[str] | None = None,
        save: Callable[[pd.DataFrame], None] | None = None,
    ) -> pd.DataFrame:
        """One row per frame, track or row. `attrs["notes"]` says what else is worth knowing.

        History and neighbours come from the rows given in one call. `track` is a file that says
        where storms are. `extrapolate` accepts a column that is far outside its training range.
        `report` is an HTML file to draw the predictions in, and `save` is given them before that.
        """
        if report:
            from skyfold.model import new_page

            new_page.check_page(Path(report), [*inputs, track, *knmi, *open_meteo])
        with as_files(inputs) as paths:
            table, rows = self._measurer.measure(
                paths, knmi, open_meteo, progress, track, drawn=bool(report)
            )
        if doubt := self._doubt_of_units(table, rows):
            if not extrapolate:
                raise InputError(f"{doubt}; check the units, or accept that with --extrapolate")
            table.attrs["notes"].append(f"{doubt}. No score covers such rows.")
        by_row, notes = self.predict_features(table, rows), table.attrs["notes"]
        predictions = self._with_actions(self.layout.arranged(by_row, rows), rows)
        predictions.attrs["notes"] = notes
        if save:
            save(predictions)
        if report:
            model = new_page.model_content(self._name, self.folder, self.info, self.policy)
            new_page.write_page(Path(report), model, inputs, by_row, rows, table, track)
        return predictions

    def features(
        self,
        *inputs: Input,
        knmi: WeatherFiles = (),
        open_meteo: WeatherFiles = (),
        progress: bool = False,
        track: str | PathLike[str] | None = None,
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The feature table of the rows that can be judged, and where and when they are."""
        with as_files(inputs) as paths:
            table, rows = self._measurer.measure(paths, knmi, open_meteo, progress, track)
        return table, without_problems(rows)

    def _with_actions(self, predictions: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
        if self.policy:
            classes = class_probabilities(predictions, self.description)
            decided = decide(rows.set_index("id").filter(_EXPOSURE), classes, self.policy)
            for name in decided:
                predictions[detail_header(name, self.description)] = decided[name].to_numpy()
            predictions.attrs["policy"] = self.policy.model_dump()
        return predictions

    def _doubt_of_units(self, table: pd.DataFrame, rows: pd.DataFrame) -> str:
        if "columns" in self.info.sets:
            return far_columns(self.info.novelty, table, self.description.columns)
        looks_back = any(FEATURE_SETS[name].looks_back for name in self.info.context)
        return self.layout.doubt_of_history(rows) if looks_back else ""
