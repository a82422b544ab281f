"""Making sure that a run would overwrite nothing but its own earlier results."""

from pathlib import Path

from skyfold.errors import InputError
from skyfold.workflow.config import Task
from skyfold.workflow.files import read_json
from skyfold.workflow.inventory import INVENTORY
from skyfold.workflow.job import STATE


def claim(folder: Path, task: Task) -> None:
    own = folder.resolve()
    for name in filter(None, [task.data, task.train, task.test, *task.other_files()]):
        path = Path(name).resolve()
        if path.is_relative_to(own) and not path.is_relative_to(own / "simulated"):
            raise InputError(f"{name}: is in {folder}, which a run rewrites; set another 'results'")
    inventory = folder / INVENTORY
    if not (folder / STATE).exists() and not inventory.exists() and any(folder.glob("*")):
        raise InputError(f"{folder}: holds files that no run made; set another 'results'")
    if (
        task.simulate
        and inventory.exists()
        and not read_json(inventory)["description"]["simulated"]
    ):
        raise InputError(
            f"{folder}: holds results on real data, which simulated ones would replace"
        )
    (folder / STATE).mkdir(parents=True, exist_ok=True)
