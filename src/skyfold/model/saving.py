"""What a saved model keeps for making the features of new data."""

from pathlib import Path
from pkgutil import resolve_name

import pandas as pd

from skyfold.config.feature_sets import COMBINE_WEATHER, FEATURE_SETS
from skyfold.model.feature_tables import joined, read_sets
from skyfold.model.folder import EARLIER, PROBE, WEATHER, ModelInfo
from skyfold.model.new_rows import Measurer
from skyfold.model.probe import write_probe


def add_what_features_need(
    folder: Path,
    info: ModelInfo,
    places: pd.DataFrame,
    sets: dict[str, Path],
    weather: list[Path],
    probe: Path | None,
) -> None:
    """Give a model's folder the weather, the history and the probe."""
    if weather:
        hours = resolve_name(COMBINE_WEATHER)([*map(pd.read_parquet, weather)])
        hours.to_parquet(folder / WEATHER)
    if probe:
        write_probe(folder / PROBE, probe, Measurer(folder, info).features)
    bases = [
        b for name, each in info.context.items() if FEATURE_SETS[name].looks_back for b in each
    ]
    if bases:
        # A series to predict may continue one of training. Its labels stay behind.
        past = {name: read_sets([sets[name]]) for name in bases}
        rows = places[[info.description.series, "time"]]
        joined({"rows": rows, **past}, places["id"]).to_parquet(folder / EARLIER, compression=None)
