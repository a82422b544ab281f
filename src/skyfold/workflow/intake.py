"""Reading and checking a task's data once, before any job is planned.

This runs as a process of its own, so that the Snakefile needs no numerical library.
"""

import json
import sys
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from skyfold.demo.marker import MARKER
from skyfold.errors import InputError
from skyfold.learn.splits import held_out_units
from skyfold.radar.site_files import read_turbines
from skyfold.settings import some
from skyfold.tables import normalise
from skyfold.workflow.files import write_json
from skyfold.workflow.inventory import IDS, WATCHED, Inventory, Split
from skyfold.workflow.layouts.sample import follow_sample
from skyfold.workflow.layouts.staging import Dataset, Rows, Staging
from skyfold.workflow.simulation import simulated_data


def take_in(folder: Path, request: str) -> None:
    (folder / "inputs").mkdir(parents=True, exist_ok=True)
    # An intake left behind by a killed run may still be writing here.
    with FileLock(folder / "inputs" / ".lock"):
        (folder / WATCHED).unlink(missing_ok=True)
        _take_in(folder, request)


def _take_in(folder: Path, request: str) -> None:
    asked = json.loads(request)
    source = asked["source"]
    staging = Staging(folder, asked["shard_rows"])
    if source["simulate"]:
        source["data"] = simulated_data(folder, source["layout"], asked["simulator"])
    dataset = _read(source, staging)
    description, train = dataset.description, dataset.splits["train"]
    description.simulated = (train.file.parent / MARKER).exists()
    if source["site"]:
        description.site = [source["site"]["lon"], source["site"]["lat"]]
    if source["weather"]:
        dataset.facts.append("weather")
    for path in asked["other_files"]:
        staging.use(Path(path))
    if asked["turbines"]:
        read_turbines(Path(asked["turbines"]))  # or a fault would show only after all the fits

    assert train.labels is not None
    if description.classes:
        _check_classes(dataset, train.labels["label"])
    inventory = Inventory(
        description,
        {name: _stage(name, rows, staging) for name, rows in dataset.splits.items()},
        dataset.facts,
        held_out_units(train.rows.join(train.labels)).nunique().to_dict(),
        staging.files,
        follow_sample(dataset, staging),
        notes=dataset.notes,
    )
    if test := dataset.splits.get("test"):
        _compare_splits(train, test, inventory)
    ids = pd.concat(split.rows["id"] for split in dataset.splits.values())
    write_json(folder / IDS, ids.tolist(), indent=None)
    staging.watch(folder / IDS)
    staging.remove_others()
    inventory.save(folder, request, staging.watched)


def _read(source: dict[str, Any], staging: Staging) -> Dataset:
    # Each layout's libraries are imported only for it.
    if source["layout"] == "table":
        from skyfold.workflow.layouts import table

        return table.read(source, staging)
    if source["layout"] == "aicup":
        from skyfold.workflow.layouts import tracks

        return tracks.read(Path(source["data"]), staging)
    from skyfold.workflow.layouts import frames

    return frames.read(source["layout"], Path(source["data"]), staging)


def _check_classes(dataset: Dataset, labels: pd.Series) -> None:
    from skyfold.workflow.layouts.company import have_company

    description, train = dataset.description, dataset.splits["train"]
    for name in description.classes:
        if normalise(name) == normalise(description.id):
            cause = f"the class '{name}' would share a column of the submission with the id"
            raise InputError(f"{train.file}: {cause}; rename the id column")
    counts = labels.value_counts().sort_index()
    if single := counts.index[counts == 1].tolist():
        dataset.notes.append(f"Classes with one row, which no fold can learn: {some(single, 10)}.")
    placed = {"time", "position"} <= set(dataset.facts)
    if not placed or not have_company(train.rows):
        dataset.facts.append("no_neighbours")
        if placed:
            dataset.notes.append("Few rows have a neighbour, so `default` uses no flock context.")


def _stage(name: str, rows: Rows, staging: Staging) -> Split:
    listing = staging.write(f"{name}-rows", rows.rows)
    split = Split(str(rows.file), len(rows.rows), listing, rows.content, rows.shards)
    if rows.labels is not None and rows.labels["label"].notna().any():
        split.labels = staging.write(f"{name}-labels", rows.labels)
    if "time" in rows.rows:
        # An hour on each side: a row takes the weather of the hour before it, and may end later.
        ends = (rows.rows["time"].min() - 3600, rows.rows["time"].max() + 3600)
        split.period = [str(pd.Timestamp(end, unit="s").date()) for end in ends]
    return split


def _compare_splits(train: Rows, test: Rows, inventory: Inventory) -> None:
    """A score on the test set says less when the model has seen its storms or days."""
    scheme = next((key for key in ("storm", "time") if key in train.rows), None)
    if not scheme:
        return
    seen, new = (held_out_units(each.rows[[scheme]]).iloc[:, 0] for each in (train, test))
    shared = int(new.isin(seen).sum())
    inventory.continues = scheme == "storm" and shared > 0
    if shared and inventory.splits["test"].labels:
        unit = "storms" if scheme == "storm" else "days"
        inventory.notes.append(
            f"{shared} of {len(new)} test rows are from {unit} that training has too, so the test "
            f"score is not one on new {unit}."
        )


if __name__ == "__main__":
    try:
        take_in(Path(sys.argv[1]), sys.stdin.read())
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(1)
