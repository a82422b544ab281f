"""The feature tables of a task, and where each is kept."""

from dataclasses import dataclass
from typing import Any

from skyfold.learn.spec import Augmentation
from skyfold.workflow.files import digest


@dataclass(frozen=True)
class View:
    """One feature table: of a split as it is, with each row alone, or of perturbed copies."""

    split: str = "train"
    alone: bool = False
    copy: tuple[tuple[str, Any], ...] = ()

    @property
    def name(self) -> str:
        return "lone" if self.alone else self.split + self.suffix

    @property
    def suffix(self) -> str:
        return f"-copy-{digest(self.copy)[:8]}" if self.copy else ""

    @property
    def table(self) -> str:
        return f"features/{self.name}.parquet"

    @property
    def places(self) -> str:
        """Where and when each row is. None of that is a feature."""
        return f"places/{self.name}.parquet"


TRAIN, LONE, TEST = View(), View(alone=True), View("test")


def copy_views(augment: Augmentation | None) -> list[View]:
    if not augment:
        return []
    how = augment.model_dump(exclude={"copies", "classes"})
    return [View(copy=(("copy", number + 1), *how.items())) for number in range(augment.copies)]
