"""What only the report reads."""

from typing import Any

from skyfold.workflow.checked_task import CheckedTask


def staged_test_frames(task: CheckedTask) -> list[Any]:
    """The listings of the test frames, if labels can say which of them are the worst."""
    wanted = "kelvin" in task.inventory.traits and task.piece("test-labels.parquet")
    return task.staged_shards("test") if wanted else []
