"""The file that makes every score on a folder's data say that it is simulated."""

from pathlib import Path

MARKER = "SIMULATED.txt"


def simulated_folder(folder: Path) -> None:
    """Mark a folder as holding simulated data."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARKER).write_text("All data in this folder is simulated.\n")
