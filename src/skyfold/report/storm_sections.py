"""The report's sections on storms."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from skyfold.config.feature_sets import MAPS
from skyfold.cyclone.map_files import MapReader, hashes_of
from skyfold.cyclone.scale import LOWER_BOUNDS
from skyfold.files import read_json, unchanged
from skyfold.learn.member import Member
from skyfold.report.heat import frames_to_explain, heat_pictures
from skyfold.report.pictures import CLOSE_UP_KM, Pictures, frame_pictures
from skyfold.report.run import Run, Sections
from skyfold.report.storms import (
    category_confusion,
    category_numbers,
    extreme_cases,
    intensity_curves,
    strength_cautions,
)
from skyfold.report.support import units_by_class

GRAD_CAM = "skyfold.nets.grad_cam:heat_maps"


def storm_sections(run: Run) -> Sections:
    """Intensity curves, categories, the worst and best frames, and where networks look."""
    about, (lower, upper) = run.description, run.held_out["bounds"].T
    frames = run.rows.assign(wind=run.held_out["ensemble"][:, 0], lower=lower, upper=upper)
    sides, listings = {"Held-out": frames}, {"Held-out": run.shards, "Test": run.test_shards}
    if run.test is not None:
        sides["Test"] = run.test.assign(wind=[wind for [wind] in run.test["predicted"]])
    cases = extreme_cases(frames, run.units)
    worst = {"Held-out": _marked(cases["Worst"], "")}
    if "Test" in sides:
        worst["Test"] = _marked(extreme_cases(sides["Test"], sides["Test"]["storm"])["Worst"], "T")
    shown = [("Worst", side, part) for side, part in worst.items() if len(part)]
    shown.append(("Best", "Held-out", cases["Best"].assign(mark="")))
    read = MapReader("kelvin", MAPS["kelvin"], about.camera("kelvin"))
    confusion, true = category_confusion(frames), category_numbers(frames["y"])
    reached = units_by_class(true, frames["storm"], len(LOWER_BOUNDS))
    values = {
        "heat": _heat_section(run, sides.get("Test", frames)),
        "intensity": {
            side: (each["storm"].nunique(), intensity_curves(each, worst[side]))
            for side, each in sides.items()
        },
        "worst_frames": [row for part in worst.values() for row in part.itertuples()],
        "confusion": confusion,
        "category_storms": reached,
        "categories": LOWER_BOUNDS,
        "close_up_km": CLOSE_UP_KM,
        "cases": {
            f"{rank} {side.lower()} frames": _with_pictures(part, listings[side], read)
            for rank, side, part in shown
        },
    }
    links = {"intensity": "Intensity", "confusion": "Categories", "cases": "Cases"}
    return Sections(
        ["storms.html", "networks.html"], values, links, cautions=strength_cautions(reached)
    )


def _with_pictures(
    cases: pd.DataFrame, listings: list[Path], read: MapReader
) -> list[tuple[Any, Pictures]]:
    """The few frames on show are decoded again, since maps may not have been kept."""
    images, found = {frame["id"]: frame for each in listings for frame in read_json(each)}, []
    for case in cases.itertuples():
        frame = images[case.id]
        with unchanged(hashes_of([frame])):
            source = None if frame.get("image") else frame["path"]
            found.append((case, frame_pictures(source, read(frame)[0])))
    return found


def _marked(cases: pd.DataFrame, prefix: str) -> pd.DataFrame:
    return cases.assign(mark=[f"{prefix}{place + 1}" for place in range(len(cases))])


def _heat_section(run: Run, frames: pd.DataFrame) -> dict[str, Any]:
    name = next((n for n in run.members if run.models.get(n, {}).get("kind") == "alexnet"), None)
    members = list(map(Member.load, run.members[name])) if name else []
    # Where all labels or frames were alike, a constant took the network's place.
    if not name or any(member.spec.kind == "constant" for member in members):
        return {}
    assert run.features
    chosen = frames_to_explain(frames)
    split, sets = "train" if run.test is None else "test", members[0].spec.features or ()
    table = run.features(split, sets, frames.index.isin(chosen.index)).loc[chosen["id"]]
    maps, medians = resolve_name(GRAD_CAM)(members, table)
    pictures = map(heat_pictures, table["pixels"], medians, maps.swapaxes(0, 1))
    return {"model": name, "frames": list(zip(chosen.itertuples(), pictures, strict=True))}
