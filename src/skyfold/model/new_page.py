"""The page that `predict --report` writes."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import pandas as pd

from skyfold import wording
from skyfold.config.deployment import Traffic
from skyfold.errors import InputError
from skyfold.files import atomic
from skyfold.layouts.base import layout_named
from skyfold.model.feature_tables import without_problems
from skyfold.model.folder import ModelInfo
from skyfold.model.saved_policy import POLICY, read_summary
from skyfold.model.submission import detail_header
from skyfold.radar.policy import Policy
from skyfold.report import new_data
from skyfold.report.curtailment import curtailment_section
from skyfold.report.first_screen import MEANINGS
from skyfold.report.page import render_page
from skyfold.report.support import ENOUGH_UNITS, unit_name

_MARK = b'<meta name="generator" content="skyfold predict">'


def check_page(path: Path, inputs: Iterable[object]) -> None:
    """Refuse any path but a writable one, of a new or empty .html file or of an earlier page."""
    folder = next(parent for parent in path.absolute().parents or [path] if parent.exists())
    if path.suffix.lower() != ".html" or (path.exists() and not path.is_file()):
        raise InputError(f"{path}: name a .html file for the report")
    if not folder.is_dir():
        raise InputError(f"{path}: {folder} is not a folder")
    if path.resolve() in (Path(i).resolve() for i in inputs if isinstance(i, str | PathLike)):
        raise InputError(f"{path}: is one of the inputs; name another file to write")
    if path.exists() and path.stat().st_size:
        with path.open("rb") as stream:
            if _MARK not in stream.read(1000):
                raise InputError(f"{path}: is not a page of predictions; name another file")
    try:
        # As long as the name of the page's draft.
        NamedTemporaryFile(dir=folder, prefix=path.name).close()
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror})") from None


def model_content(
    name: str, folder: Path, info: ModelInfo, policy: Policy | None
) -> dict[str, Any]:
    """What the page says of the model: its held-out scores, and any curtailment rule."""
    about, summary = info.description, read_summary(folder / POLICY)
    layout = layout_named(about.layout)
    return {
        "model": name,
        "about": about,
        "noun": layout.noun,
        "unit_text": f" {layout.unit}" if layout.unit else "",
        "scores": info.scores,
        "supports": info.supports,
        "new_unit": unit_name(info.scores["scheme"]) if info.scores else "row",
        "curtailment": policy and curtailment_section(policy, summary, about.classes),
    }


def write_page(
    path: Path,
    model: dict[str, Any],
    inputs: Sequence[object],
    predictions: pd.DataFrame,
    rows: pd.DataFrame,
    table: pd.DataFrame,
    track: str | PathLike[str] | None,
) -> None:
    """Draw the predictions, which are in the order of their rows. `table` has their features."""
    about, policy = model["about"], model["curtailment"] and model["curtailment"]["policy"]
    unusual = predictions[detail_header("unusual", about)].to_numpy()
    headers = dict(about.headers)
    outputs = pd.DataFrame({name: predictions[headers[name]].to_numpy() for name in about.outputs})
    content: dict[str, Any] = model | {
        "wording": wording,
        "meanings": MEANINGS,
        "enough_units": ENOUGH_UNITS,
        "notes": table.attrs["notes"],
        "inputs": [Path(i).absolute().name for i in inputs if isinstance(i, str | PathLike)],
        "files": rows["path"].nunique() if "path" in rows else 0,
        "lone": int((table.filter(model["supports"]) == 0).any(axis=1).sum()),
        "count": len(rows),
        "refused": len(rows) - len(without_problems(rows)),
        "unusual": int(unusual.sum()),
    }
    if about.classes:
        content["classes"] = new_data.class_counts(outputs)
        content["most_classes"] = new_data.MOST_CLASSES
        if "km" in rows:
            content |= new_data.track_figures(rows, outputs, Traffic().bands_m, policy)
    elif content["refused"] < len(rows):
        ends = {e: predictions[detail_header(e, about)].to_numpy() for e in ("lower", "upper")}
        judged = without_problems(
            rows.assign(estimate=outputs[about.target], unusual=unusual, **ends)
        )
        if {"storm", "path", "untimed", "dated"} <= set(rows):
            from skyfold.cyclone.tracks import read_storm_tracks
            from skyfold.report.new_storms import storm_figures

            content |= storm_figures(judged, about, read_storm_tracks(Path(track)) if track else ())
        else:
            content["numbers"] = new_data.number_summary(judged)
    with atomic(path) as draft:
        draft.write_text(render_page(content, "new_data.html"), "utf-8", "replace")
