"""Finding the image files that a table names."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

import pandas as pd

from skyfold.tables import Table

IMAGE_ENDINGS = (".jpg", ".jpeg", ".png", ".gif")

_RAMMB_NAME = r"(?P<storm>[^_/\\]+)_(?:[^/\\]*_)?(?P<time>\d{12})(?:\.\w+)?$"


def index_images(folder: Path) -> dict[str, list[str]]:
    """The images in and below a folder, by name without ending or letter case."""
    images = defaultdict(list)
    for parent, children, names in os.walk(folder, followlinks=True):
        children[:] = sorted(child for child in children if not child.startswith("."))
        found = [n for n in sorted(names) if n.lower().endswith(IMAGE_ENDINGS) and n[0] != "."]
        for name in found:
            images[_stem(name)].append(f"{parent}{os.sep}{name}")
    return images


def locate_images(
    table: Table, ids: pd.Series, images: dict[str, list[str]], folder: Path
) -> list[str]:
    """The path of the image of each id."""
    paths = []
    for position, name in enumerate(ids.tolist()):
        if "\\" in name:
            name = PureWindowsPath(name).as_posix()
        found = images.get(_stem(name.rpartition("/")[2]), [])
        if len(found) > 1:
            found = [path for path in found if path.endswith(os.sep + name)] or found
        if not found:
            raise table.error(position, f"no image '{name}' in or below {folder}")
        if any(Path(other).read_bytes() != Path(found[0]).read_bytes() for other in found[1:]):
            raise table.error(position, f"'{name}' could be {' or '.join(found)}, which differ")
        paths.append(found[0])
    return paths


def storms_and_times(names: Iterable[str]) -> pd.DataFrame:
    """What names such as `2024al02_4kmirimg_202407021900.jpg` give; gaps for any others."""
    ids = pd.Series(names, dtype="str")
    parts = ids.str.lower().str.extract(_RAMMB_NAME)
    when = pd.to_datetime(parts["time"], format="%Y%m%d%H%M", errors="coerce")
    seconds = (when - pd.Timestamp(0)).dt.total_seconds()
    return pd.DataFrame({"id": ids, "storm": parts["storm"], "time": seconds})


def _stem(name: str) -> str:
    name = name.lower()
    return name.rpartition(".")[0] if name.endswith(IMAGE_ENDINGS) else name
