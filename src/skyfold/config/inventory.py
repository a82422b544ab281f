"""What the check of a task's data found: all that the rules need, with no data to read."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from skyfold.config.description import Description
from skyfold.files import read_json, write_json

INVENTORY = "inventory.json"


@dataclass
class SplitSummary:
    """The training or the test rows. `content` is a hash of all their raw data."""

    file: str
    size: int
    content: str
    shards: dict[str, tuple[str, int]]
    """The hash and the number of rows of each shard."""
    period: list[str] = field(default_factory=list)


@dataclass
class Inventory:
    """Kept in `inputs/`, beside the checked pieces of the data."""

    description: Description
    splits: dict[str, SplitSummary]
    traits: list[str]
    """What the data offers or lacks, as feature sets' `needs` and recipes' `when` name it."""
    units: dict[str, int]
    """How many units each scheme could hold out, the coarsest scheme first."""
    files: dict[str, str]
    """The hash of each of the user's tables."""
    recipes: str = "classes"
    """Which file of each recipe applies."""
    pieces: dict[str, str] = field(default_factory=dict)
    """The hash of each file under `inputs/`."""
    copies: dict[str, str] = field(default_factory=dict)
    """The piece that is a copy of each file of weather, turbines or cameras."""
    continues: bool = False
    """Whether a series of the test set is also one of training."""
    notes: list[str] = field(default_factory=list)
    """What was done with the data."""
    doubts: list[str] = field(default_factory=list)
    """Why a score may say less than it seems to."""
    unlabelled: int = 0
    """How many training rows have no label."""

    @property
    def classes(self) -> list[str]:
        """Empty when the target is a number."""
        return self.description.classes

    def save(self, folder: Path) -> None:
        """Write it into a task's `inputs/`."""
        write_json(folder / INVENTORY, asdict(self))

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read it from a task's `inputs/`."""
        raw = read_json(folder / INVENTORY)
        raw["description"] = Description(**raw["description"])
        raw["splits"] = {name: SplitSummary(**split) for name, split in raw["splits"].items()}
        return cls(**raw)
