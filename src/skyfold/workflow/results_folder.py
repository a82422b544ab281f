"""A task's folder: whose files it holds, whether Snakemake knows them, and which are obsolete."""

import uuid
from pathlib import Path
from typing import TYPE_CHECKING

from skyfold.errors import InputError
from skyfold.files import digest, is_damaged, read_json_or, remove, write_json
from skyfold.workflow.publishing import is_model_whole

if TYPE_CHECKING:
    from skyfold.config.schema import Task

STATE = ".state"
RECORDS = Path(".snakemake", "skyfold")
_INVENTORY, _RESULTS, _OWNER = (
    "inputs/inventory.json",
    f"{STATE}/results.json",
    f"{STATE}/owner.json",
)


def refuse_foreign_files(folder: Path, task: "Task") -> None:
    """Make sure that a run would overwrite nothing but its own earlier results."""
    own = folder.resolve()
    for name in [*task.raw_paths().values(), *task.other_files()]:
        path = Path(name).resolve()
        if path.is_relative_to(own) and not path.is_relative_to(own / "simulated"):
            raise InputError(f"{name}: is in {folder}, which a run rewrites; set another 'results'")
    signs = (STATE, _INVENTORY, "logs/check_data.log", "logs/simulate_data.log")
    is_ours = any((folder / sign).exists() for sign in signs)
    # A run that was killed at its start leaves only the folder of its logs.
    if not is_ours and [path.name for path in folder.rglob("*")] not in ([], ["logs"]):
        raise InputError(f"{folder}: holds files that no run made; set another 'results'")
    records = (
        read_json_or(folder / _INVENTORY, {}).get("description", {}),
        read_json_or(folder / "metrics.json", {}),
    )
    if task.simulate and any(record.get("simulated") is False for record in records):
        cause = "holds results on real data, which simulated ones would replace"
        raise InputError(f"{folder}: {cause}")


def identify_records(folder: Path) -> list[str]:
    """An id of Snakemake's records of this folder. It is new if they are lost, or another's.

    Snakemake takes a result of which it has no record to be current. So every rule reads a file
    with this id, and reruns if it changes.
    """
    if not _has_records(folder):
        owner = [uuid.uuid4().hex]
        write_json(_record_of(folder), owner)
        write_json(folder / _OWNER, owner)
    return list(read_json_or(folder / _OWNER, []))


def needs_another_check(folder: Path) -> bool:
    """Whether a finished check has since lost Snakemake's records, or any of its pieces."""
    if not (folder / STATE / "checked").exists():
        return False
    pieces = [
        folder / "inputs" / n for n in read_json_or(folder / _INVENTORY, {}).get("pieces", ())
    ]
    whole = pieces and all(piece.exists() and not is_damaged(piece) for piece in pieces)
    return not (whole and _has_records(folder))


def remove_obsolete(folder: Path, results: list[str]) -> None:
    """Remove what an earlier config made and this one does not, such as a submission."""
    before = read_json_or(folder / _RESULTS, [])
    # Release 0.2.0 listed its results in a plan.
    for job in read_json_or(folder / STATE / "plan.json", {}).values():
        before += [path for path in job["outputs"] if not path.startswith("archive/")]
    in_use = {*results, *(str(parent) for path in results for parent in Path(path).parents)}
    for path in {*before, *(f"{STATE}/{name}" for name in ("plan.json", "receipts"))} - in_use:
        if (folder / path).resolve().is_relative_to(folder.resolve()):
            remove(folder / path)
    write_json(folder / _RESULTS, results)


def remove_damaged(folder: Path) -> None:
    """Remove results that are empty or cut short, so that Snakemake makes them again."""
    for path in read_json_or(folder / _RESULTS, []):
        if path != "model" and is_damaged(folder / path):
            remove(folder / path)
    if not is_model_whole(folder / "ensemble" / "model", folder / "model"):
        remove(folder / STATE / "published")


def clear_backup(model: str) -> None:
    """If it is stopped while it updates a folder, Snakemake leaves a copy that it then fails on."""
    remove(RECORDS.with_name("backups") / model.lstrip("/"))


def _record_of(folder: Path) -> Path:
    return RECORDS / f"{digest(str(folder))}.json"


def _has_records(folder: Path) -> bool:
    return bool(read_json_or(folder / _OWNER, "none") == read_json_or(_record_of(folder), "lost"))
