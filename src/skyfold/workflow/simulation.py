"""The simulated data of a task with `simulate: true`."""

from pathlib import Path
from pkgutil import resolve_name

from skyfold.workflow.files import atomic

MARKER = "SIMULATED.txt"
"""A file of this name beside the data makes every score say that the data is simulated."""

SIMULATORS = {
    "ioai": "skyfold.demo.storms:write_storms",
    "nasa": "skyfold.demo.storms:write_grey_storms",
    "aicup": "skyfold.demo.tracks:write_tracks",
}


def simulated_data(folder: Path, layout: str, simulator: str) -> str:
    """Write the data unless this version of the simulator already has, and give its folder."""
    data = folder / "simulated"
    notice = f"All data in this folder is simulated (layout {layout}, simulator {simulator}).\n"
    if not (data / MARKER).exists() or (data / MARKER).read_text() != notice:
        with atomic(data) as draft:
            draft.mkdir()
            resolve_name(SIMULATORS[layout])(draft)
            (draft / MARKER).write_text(notice)
    return str(data)
