"""New frames on a page: each storm's winds through time, and a few frames with their centres."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from skyfold.config.description import Description
from skyfold.config.feature_sets import MAPS
from skyfold.cyclone.map_files import MapReader
from skyfold.cyclone.scale import category
from skyfold.cyclone.tracks import StormTrack
from skyfold.learn.splits import DAY_SECONDS
from skyfold.report.chart import Axis, Chart
from skyfold.report.pictures import CLOSE_UP_KM, frame_pictures
from skyfold.report.selection import spaced

_MOST_STORMS = 12
_MOST_PICTURES = 12


def storm_figures(
    frames: pd.DataFrame, about: Description, tracks: Sequence[StormTrack]
) -> dict[str, Any]:
    """The strongest storms, from frames that have an `estimate`, a `lower` and an `upper`."""
    # Frames without a time count as one storm without a name.
    frames = frames.assign(storm=frames["storm"].mask(frames["untimed"], ""))
    frames["category"] = category(frames["estimate"].to_numpy())
    storms = frames.sort_values("time", kind="stable").groupby("storm")
    names = storms["estimate"].max().nlargest(_MOST_STORMS).index
    read = MapReader("kelvin", MAPS["kelvin"], about.camera("kelvin"))
    shown = []
    for name in names:
        storm = storms.get_group(name).reset_index(drop=True)
        start = 0.0 if not name else storm["time"].min()
        storm["when"] = _moments(storm, start) if name else storm["id"]
        peak = int(storm["estimate"].argmax())
        wanted = dict.fromkeys([peak, *spaced(len(storm), 2), len(storm) // 2])
        chosen = storm.iloc[sorted(list(wanted)[: min(3, _MOST_PICTURES // len(names))])]
        pictures = [
            (frame, frame_pictures(None, kelvin))
            for frame in chosen.to_dict("records")
            if (kelvin := read(frame)[0]) is not None
        ]
        track = next((each for each in tracks if name and each.is_called(name)), None)
        curve = _curve(storm, track) if name else {"chart": None}
        own = {"name": name, "frames": len(storm), "peak": storm.iloc[peak], "pictures": pictures}
        shown.append(own | curve)
    return {"storms": shown, "storm_count": storms.ngroups, "close_up_km": CLOSE_UP_KM}


def _moments(storm: pd.DataFrame, start: float) -> pd.Series:
    if storm["dated"].all():
        return pd.to_datetime(storm["time"].round(), unit="s").dt.strftime("%Y-%m-%d %H:%M UTC")
    return ((storm["time"] - start) / DAY_SECONDS).map("day {:.2f}".format)


def _curve(storm: pd.DataFrame, track: StormTrack | None) -> dict[str, Any]:
    times, dated = storm["time"].to_numpy(), storm["dated"].all()
    start = times[0] // DAY_SECONDS * DAY_SECONDS if dated else times[0]
    since = f"{pd.Timestamp(start, unit='s'):%Y-%m-%d} UTC" if dated else "the first frame"
    at, winds = times, np.full(len(times), np.nan)
    if track and dated and not (track.flaw or track.wind_flaw):
        at = np.union1d(times[[0, -1]], track.times.clip(times[0], times[-1]))
        winds = track.interpolated(at)
    days, (wind, lower, upper) = (
        (times - start) / DAY_SECONDS,
        storm[["estimate", "lower", "upper"]].to_numpy().clip(0).T,
    )
    top = 1.03 * np.nanmax([*upper, *winds, 1])
    chart = Chart(Axis.around(f"Days from {since}", days), Axis("Wind (kt)", 0, top), 640, 220)
    if times[0] == times[-1]:
        chart.line(days[[0, 0]], [lower.min(), upper.max()], "model faint").dots(
            days, wind, "model"
        )
    else:
        chart.band(days, lower, upper, "model").line(days, wind, "model")
    if tracked := np.isfinite(winds).any():
        chart.line((at - start) / DAY_SECONDS, winds, "label")
    return {"chart": chart, "tracked": tracked}
