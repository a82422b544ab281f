"""Replacing a saved model without a moment in which there is none, and keeping a run's record."""

import shutil
from pathlib import Path

from skyfold.files import atomic, read_json_or, remove, write_json
from skyfold.paths import MODEL_FILES


def publish_model(new: Path, folder: Path, parts: list[Path]) -> None:
    """Copy a model and its further parts over another. The user's own files in its folder stay."""
    draft, retired = (folder.with_name(f".{word}.{folder.name}") for word in ("draft", "retired"))
    remove(draft)
    shutil.copytree(new, draft)
    for part in parts:
        shutil.copytree(part, draft / part.name)
    # A kill between the two renames below leaves the user's files in the retired folder.
    for old in (retired, folder):
        if old.exists():
            shutil.copytree(
                old,
                draft,
                symlinks=True,
                ignore=lambda parent, _, old=old: MODEL_FILES * (Path(parent) == old),
                dirs_exist_ok=True,
            )
    remove(retired)
    if folder.exists():
        folder.rename(retired)
    draft.rename(folder)
    remove(retired)


def is_model_whole(new: Path, folder: Path) -> bool:
    """Whether the published model has every file of the new one, at its full size."""
    pairs = (
        (path, folder / path.relative_to(new)) for path in new.rglob("[!.]*") if path.is_file()
    )
    return all(copy.exists() and copy.stat().st_size == path.stat().st_size for path, copy in pairs)


def keep_run(runs: Path, name: str, files: dict[str, Path]) -> None:
    """Copy a run's files under `runs/`, as the latest."""
    earlier = runs_in_order(runs)
    with atomic(runs / name) as draft:
        draft.mkdir()
        for kept_as, path in files.items():
            shutil.copyfile(path, draft / kept_as)
    write_json(runs / "order.json", [*(run for run in earlier if run != name), name])


def runs_in_order(runs: Path) -> list[str]:
    """The names of a task's runs, from the first. If their list is lost, their dates tell."""
    dated = sorted(runs.glob("[!.]*/manifest.json"), key=lambda path: path.stat().st_mtime)
    found = [path.parent.name for path in dated]
    return [run for run in read_json_or(runs / "order.json", found) if run in found]
