"""What the rules of the optional stages read."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from skyfold.workflow.checked_task import CheckedTask

_SPLITS = ("train", "test")


class DeploymentInputs:
    """For the keys `explain`, `curtail` and `cameras`."""

    def __init__(self, task: "CheckedTask") -> None:
        self.task, self.asked = task, task.settings
        self._turbines = self.asked.curtail and self.asked.curtail.turbines

    def settings(self, *keys: str) -> dict[str, Any]:
        """These keys of the task, and its description."""
        given = self.asked.model_dump(include=set(keys))
        return {**given, "description": asdict(self.task.description)}

    def rows_to_explain(self) -> dict[str, list[str]]:
        """The features and the places of each split."""
        files = {f"{split}_features": self.task.ensemble.features(split) for split in _SPLITS}
        for split in self.task.inventory.splits:
            files[f"{split}_places"] = self.task.features.files(split, ["place"])
        return files

    def exposure(self) -> dict[str, Any]:
        """With a policy, the points of each split and any turbines."""
        splits = self.task.inventory.splits if self.asked.curtail else {}
        points = {
            f"{name}_points": list(map(self.task.features.points, split.shards))
            for name, split in splits.items()
        }
        return {**points, "turbines": self.task.copy_of(self._turbines) if self._turbines else []}

    def turbines_hash(self) -> dict[str, str | None]:
        """Of the table of turbines, if there is one."""
        return {"turbines": self.task.hash_of(self._turbines) if self._turbines else None}

    def camera_hashes(self) -> dict[str, str]:
        """Of the detections, and of the tracks to label."""
        assert self.asked.cameras
        files = {"detections": self.asked.cameras.detections, "tracks": self.asked.cameras.tracks}
        return {name: self.task.hash_of(file) for name, file in files.items()}
