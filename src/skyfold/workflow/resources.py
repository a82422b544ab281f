"""What a job asks of a cluster."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from skyfold.config.feature_sets import FEATURE_SETS

if TYPE_CHECKING:
    from skyfold.workflow.checked_task import CheckedTask

BASE_MEGABYTES = 700
BASE_MINUTES = 5


class Cost(NamedTuple):
    """A rough estimate for one job, beyond what any job takes."""

    megabytes: float
    seconds: float
    gpu: bool = False


def cluster_resources(cost: Callable[[Any], Cost]) -> dict[str, Callable[..., int]]:
    """Memory, and ten times the estimated time. Both double with each retry."""

    def mem_mb(wildcards: Any, attempt: int) -> int:
        return int(BASE_MEGABYTES + cost(wildcards).megabytes) << (attempt - 1)

    def runtime(wildcards: Any, attempt: int) -> int:
        return int(BASE_MINUTES + cost(wildcards).seconds / 6) << (attempt - 1)

    return {"mem_mb": mem_mb, "runtime": runtime, "gpu": lambda wildcards: int(cost(wildcards).gpu)}


class Costs:
    """Estimates that follow from the size of a task's data."""

    def __init__(self, task: "CheckedTask") -> None:
        self.task = task

    def shard(self, shard: str, feature_set: str = "") -> Cost:
        """Of decoding or measuring a shard."""
        _, size = self.task.split_of(shard).shards[shard.partition("-copy-")[0]]
        if "points" in self.task.inventory.traits:
            return Cost(size * 0.03, size * 1e-4)
        network = bool(feature_set and FEATURE_SETS[feature_set].network)
        return Cost(500 * network, size * (0.1 if network else 0.02))

    def table(self, table: str) -> Cost:
        """Of holding a whole table of features."""
        size = self.task.inventory.splits[self.task.features.split(table)].size
        return Cost(size * (0.01 + 3 * self.array_megabytes(self.task.features.sets)), size * 2e-3)

    def array_megabytes(self, sets: list[str]) -> float:
        """The size of one row's frames."""
        options = self.task.recipe.feature_options
        frames = 1 + len(options.earlier_pixels.hours) * ("earlier_pixels" in sets)
        return frames * options.pixels.side**2 / 1e6 * ("pixels" in sets)
