"""The folder that is fetched into. Nothing is written outside it, and nothing in it is lost."""

import re
from collections import defaultdict
from pathlib import Path

from skyfold.cli.downloads.checks import blob_hash, damage
from skyfold.errors import InputError
from skyfold.files import atomic

# Hidden, so that `skyfold run` does not take what is in it for data.
STATE = ".fetch"
_PLAIN_PART = re.compile(r"[^.\\:\x00-\x1f][^\\:\x00-\x1f]*")


class Destination:
    """The folder that a download fills."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.set_aside: dict[str, Path] = {}
        self._root = folder.resolve()
        self._ledger = folder / STATE / "written"
        self._written: dict[str, set[str]] = defaultdict(set)
        if self._ledger.exists():
            for line in self._ledger.read_text("utf-8", errors="replace").split("\n"):
                content_hash, _, name = line.partition(" ")
                self._written[name].add(content_hash)

    def path(self, name: str) -> Path:
        """Where a name from the server belongs."""
        if not all(map(_PLAIN_PART.fullmatch, name.split("/"))):
            raise InputError(f"the server lists {name!r}, which is not a plain file name")
        path = self.folder / name
        if not path.resolve().is_relative_to(self._root):
            raise InputError(f"{path}: a link leads out of {self.folder}, so this is not written")
        if path.is_dir():
            raise InputError(f"{path}: a folder is in the place of this file; move it away")
        return path

    def has_whole(self, name: str, listed_hash: str | None) -> bool:
        """Whether this file is already there, and undamaged."""
        path = self.path(name)
        if not path.exists():
            return False
        if trusted := {listed_hash} if listed_hash else self._written.get(name):
            return blob_hash(path.read_bytes()) in trusted
        return not damage(name, path.read_bytes(), None)

    def store(self, name: str, content: bytes) -> None:
        """Write a file whole or not at all."""
        path, content_hash = self.path(name), blob_hash(content)
        # Noted first, so that no kill leaves a file of ours that passes for the user's.
        with self._ledger.open("a", encoding="utf-8") as ledger:
            ledger.write(f"\n{content_hash} {name}")
        if path.exists():
            present = blob_hash(path.read_bytes())
            if present == content_hash:
                return
            if present not in self._written[name]:
                kept = self.folder / STATE / "replaced" / f"{present[:8]}-{path.name}"
                kept.parent.mkdir(exist_ok=True)
                self.set_aside[name] = path.replace(kept)
        with atomic(path) as draft:
            draft.write_bytes(content)
