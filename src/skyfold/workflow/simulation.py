"""The simulated data of a task with `simulate: true`."""

from pathlib import Path
from pkgutil import resolve_name

from skyfold.workflow.files import atomic

SIMULATORS = {
    "ioai": "skyfold.demo.storms:write_storms",
    "nasa": "skyfold.demo.storms:write_grey_storms",
    "aicup": "skyfold.demo.tracks:write_tracks",
}


def simulated_data(folder: Path, layout: str, simulator: str) -> str:
    """Write the data unless this version of the simulator already has, and give its folder."""
    data = folder / "simulated"
    version = f"{layout} {simulator}"
    if not (data / ".version").exists() or (data / ".version").read_text() != version:
        with atomic(data) as draft:
            resolve_name(SIMULATORS[layout])(draft)
            (draft / ".version").write_text(version)
    return str(data)
