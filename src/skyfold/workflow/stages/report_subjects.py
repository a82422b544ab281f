"""The report's sections on classes, numbers, tracks and storms.

Each imports its own libraries, which take longer to load than the page takes to draw.
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.dataset as ds

from skyfold.learn.arrays import Array
from skyfold.report.chart import Chart
from skyfold.report.confusion import confusion
from skyfold.report.regression import MOST_DOTS, regression_charts
from skyfold.tables.reader import read_table
from skyfold.workflow.description import Description
from skyfold.workflow.runner import Work


def subject_sections(
    work: Work,
    about: Description,
    metrics: dict[str, Any],
    rows: pd.DataFrame,
    predicted: Array,
    bounds: Array,
) -> dict[str, Any]:
    files, y, scheme = work.inputs, rows["y"].to_numpy(), metrics["headline"]["scheme"]
    if about.classes:
        from skyfold.report.classes import class_curves

        precisions = metrics["schemes"][scheme]["ensemble"]["average_precision"]
        curves = class_curves(y, predicted, [precisions[name] for name in about.classes])
        called, labels = predicted.argmax(axis=1), [each.label for each in curves]
        return {
            "curves": curves,
            "confusion": confusion(y, called, about.classes),
            "tracks": _tracks(files["tracks"], y, called, labels) if "tracks" in files else {},
        }
    sections = {"regression": regression_charts(y, predicted[:, 0]), "dots": MOST_DOTS}
    if about.has_images:
        frames = rows.assign(wind=predicted[:, 0], lower=bounds[:, 0], upper=bounds[:, 1])
        sections |= _storms(files, about, frames, scheme, work.settings["network"])
    return sections


def _tracks(
    shards: list[Path], y: Array, called: Array, labels: list[int]
) -> dict[int, list[Chart]]:
    from skyfold.radar.ewkb import decode_tracks
    from skyfold.report.tracks import sample_of_class, track_charts

    chosen = {label: sample_of_class(y, label) for label in labels}
    positions = np.sort(np.concatenate(list(chosen.values())))
    raw = (
        ds.dataset(shards, format="arrow")
        .take(positions, use_threads=False)
        .to_pandas()
        .set_axis(positions)
    )
    return {
        label: track_charts(decode_tracks(raw.loc[at]), called[at] == label)
        for label, at in chosen.items()
    }


def _storms(
    files: dict[str, Any], about: Description, frames: pd.DataFrame, scheme: str, network: str
) -> dict[str, Any]:
    from skyfold.cyclone.scale import LOWER_BOUNDS
    from skyfold.report.pictures import CLOSE_UP_KM, Pictures, frame_pictures
    from skyfold.report.storms import category_confusion, extreme_cases, intensity_curves
    from skyfold.workflow.stages.decode_frames import map_reader
    from skyfold.workflow.stages.report_heat import heat_section

    paths = pd.read_parquet(files["frames"]).set_index("id")["path"]

    def pictures(frame: str) -> Pictures:
        path = Path(paths[frame])
        maps = {k: map_reader(k, **about.camera(k))(path) for k in ("coldness", "kelvin")}
        return frame_pictures(path, about.camera("kelvin")["colour"], **maps)

    sides = {"Held-out": frames}
    if files["test"]:
        sides["Test"] = _test_frames(files["test"], about)
    features = files["test"]["features"] if files["test"] else files["train"]
    shown = sides.get("Test", frames)
    return {
        "heat": network and heat_section(files["model"], network, features, shown),
        "intensity": {n: (f["storm"].nunique(), intensity_curves(f)) for n, f in sides.items()},
        "confusion": category_confusion(frames),
        "categories": LOWER_BOUNDS,
        "close_up_km": CLOSE_UP_KM,
        "cases": {
            title: [(row, pictures(row.id)) for row in part.itertuples()]
            for title, part in extreme_cases(frames, frames[f"{scheme}_unit"]).items()
        },
    }


def _test_frames(files: dict[str, Any], about: Description) -> pd.DataFrame:
    headers = dict(about.headers)
    table = read_table(files["predictions"], [headers[about.id]])
    columns = {"wind": headers[about.target], "lower": "lower", "upper": "upper"}
    numbers = {name: table.numbers(header) for name, header in columns.items()}
    labels = pd.read_parquet(files["labels"])["label"] if files["labels"] else np.nan
    rows = pd.read_parquet(files["rows"]).assign(y=labels)
    return rows.join(pd.DataFrame(numbers, table.text(headers[about.id])), on="id")
