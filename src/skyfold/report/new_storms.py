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
from skyfold.learn.arrays import Array
from skyfold.learn.splits import DAY_SECONDS
from skyfold.report.chart import MOST_LINE_POINTS, Axis, Chart, TimeAxis
from skyfold.report.pictures import CLOSE_UP_KM, frame_pictures
from skyfold.report.selection import spaced

_MOST_STORMS = 12
_MOST_PICTURES = 12
_HOUR = 3600


def storm_figures(
    frames: pd.DataFrame, about: Description, tracks: Sequence[StormTrack]
) -> dict[str, Any]:
    """The strongest storms, from frames that have `estimate`, `lower`, `upper` and `unusual`."""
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
        curve = _curve(storm, track) if name else {"chart": None, "compared": None}
        own = {"name": _title(name, track), "frames": len(storm), "peak": storm.iloc[peak]}
        own |= {"pictures": pictures, "unusual": storm["unusual"].any()}
        shown.append(own | curve)
    return {"storms": shown, "storm_count": storms.ngroups, "close_up_km": CLOSE_UP_KM}


def _title(name: str, track: StormTrack | None) -> str:
    """A storm's id, after its name if the track has one."""
    words = [each for each in (track.aliases if track else ()) if each.replace("-", "").isalpha()]
    # The last, since a storm goes by a number until it is named.
    return f"{words[-1].title()} ({name})" if words and words[-1].lower() != name.lower() else name


def _moments(storm: pd.DataFrame, start: float) -> pd.Series:
    if storm["dated"].all():
        return pd.to_datetime(storm["time"].round(), unit="s").dt.strftime("%Y-%m-%d %H:%M UTC")
    return ((storm["time"] - start) / _HOUR).round(1).map("hour {:g}".format)


def _curve(storm: pd.DataFrame, track: StormTrack | None) -> dict[str, Any]:
    times, dated = storm["time"].to_numpy(), storm["dated"].all()
    wind, lower, upper = storm[["estimate", "lower", "upper"]].to_numpy().clip(0).T
    fixes = winds = np.zeros(0)
    compared = None
    if track and dated and not (track.flaw or track.wind_flaw):
        fixes = np.unique(np.r_[times[[0, -1]], track.times.clip(times[0], times[-1])])
        fixes = fixes[np.isfinite(track.interpolated(fixes))]
        winds, compared = track.interpolated(fixes), _compared(storm, track)
    x, axis = (times, TimeAxis.over(times)) if dated else _since_start(times)
    chart = Chart(axis, Axis("Wind (kt)", 0, 1.03 * max([*upper, *winds, 1])), 640, 220)
    for at in _unbroken(times):
        if np.ptp(times[at]):
            chart.band(x[at], lower[at], upper[at], "model").line(x[at], wind[at], "model")
        else:
            chart.line(x[at[[0, 0]]], [lower[at].min(), upper[at].max()], "model faint")
            chart.dots(x[at], wind[at], "model")
    for at in _unbroken(fixes):
        chart.line(fixes[at], winds[at], "label")
    if len(odd := np.flatnonzero(storm["unusual"])):
        odd = odd[spaced(len(odd), MOST_LINE_POINTS)]
        chart.dots(x[odd], wind[odd], "unusual")
    return {"chart": chart, "track": track if len(fixes) else None, "compared": compared}


def _compared(storm: pd.DataFrame, track: StormTrack) -> dict[str, Any] | None:
    """How the estimates fare against a track's winds, at the frames for which it has any."""
    known = storm.assign(y=track.interpolated(storm["time"])).dropna(subset="y")
    if known.empty:
        return None
    return {
        "frames": len(known),
        "rmse": np.sqrt(((known["estimate"] - known["y"]) ** 2).mean()),
        "inside": known["y"].between(known["lower"], known["upper"]).mean(),
        "peak": known["y"].max(),
    }


def _since_start(times: Array) -> tuple[Array, Axis]:
    unit, seconds = ("Days", DAY_SECONDS) if np.ptp(times) > 3 * DAY_SECONDS else ("Hours", _HOUR)
    x = (times - times[0]) / seconds
    return x, Axis.around(f"{unit} from the first frame", x, 1)


def _unbroken(times: Array) -> list[Array]:
    """The positions of each run of rising times that has no gap of over a day."""
    starts = np.flatnonzero(np.diff(times) > DAY_SECONDS) + 1
    return np.split(np.arange(len(times)), starts) if len(times) else []
