"""What the rules of the optional stages read."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from skyfold.workflow.checked_task import CheckedTask

_SPLITS = ("train", "test")
_DANGER_ZONE = {"rotor_low_m", "rotor_high_m", "full_exposure_s", "near_m", "far_m"}


class DeploymentInputs:
    """For the keys `explain`, `curtail`, `traffic` and `cameras`."""

    def __init__(self, task: "CheckedTask") -> None:
        self.task, self.asked = task, task.settings
        self._turbines = self.asked.curtail and self.asked.curtail.turbines

    def settings(self, *keys: str) -> dict[str, Any]:
        """These keys of the task, its description and its headline scheme."""
        given = self.asked.model_dump(include=set(keys))
        scheme = next(iter(self.task.recipes.schemes))
        return {**given, "description": asdict(self.task.description), "scheme": scheme}

    def rows_to_explain(self) -> dict[str, list[str]]:
        """The features, the places and any exposure of each split."""
        files = {f"{split}_features": self.task.ensemble.features(split) for split in _SPLITS}
        for split in self.task.inventory.splits:
            files[f"{split}_places"] = self.task.features.files(split, ["place"])
            files[f"{split}_exposure"] = self.if_asked("curtail", f"exposure/{split}.parquet")
        return files

    def if_asked(self, key: str, name: str) -> list[str]:
        """This file, if the task has the key."""
        return [self.task.path(name)] * bool(getattr(self.asked, key))

    def points(self, split: str) -> list[Any]:
        """The shards of a split's tracks, if the task has it."""
        found = self.task.inventory.splits.get(split)
        return list(map(self.task.features.points, found.shards if found else ()))

    def turbines(self) -> Any:
        """The table of turbines, if there is one."""
        return self.task.copy_of(self._turbines) if self._turbines else []

    def danger_zone(self) -> dict[str, Any]:
        """The part of the policy on which a track's exposure depends."""
        assert self.asked.curtail
        return self.asked.curtail.model_dump(include=_DANGER_ZONE)

    def hashes(self, *splits: str) -> dict[str, str | None]:
        """Of the table of turbines, and of these splits' tracks."""
        found = self.task.inventory.splits
        tracks = {f"{name} tracks": found[name].content for name in splits if name in found}
        return {"turbines": self.task.hash_of(self._turbines) if self._turbines else None, **tracks}

    def exposures(self) -> list[str]:
        """With a policy, each split's exposure, within the task's folder."""
        splits = self.task.inventory.splits if self.asked.curtail else ()
        return [f"exposure/{split}.parquet" for split in splits]

    def camera_hashes(self) -> dict[str, str]:
        """Of the detections, and of the tracks to label."""
        assert self.asked.cameras
        files = {"detections": self.asked.cameras.detections, "tracks": self.asked.cameras.tracks}
        return {name: self.task.hash_of(file) for name, file in files.items()}
