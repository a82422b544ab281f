"""Reading and checking a task's data once, in the same way for every layout."""

from pathlib import Path
from typing import Any

import pandas as pd

from skyfold.config.inventory import Inventory, SplitSummary
from skyfold.demo.marker import MARKER
from skyfold.errors import InputError
from skyfold.files import digest, file_digest, write_json
from skyfold.layouts.base import layout_named
from skyfold.layouts.neighbours import have_neighbours
from skyfold.layouts.sample import follow_sample
from skyfold.layouts.staging import PROBE, Dataset, SplitData, Staging
from skyfold.learn.novelty import far_columns, fit_novelty, unusual_features
from skyfold.learn.splits import held_out_units
from skyfold.places import coarse_time_notes
from skyfold.settings import some
from skyfold.tables import normalise
from skyfold.wording import OF_NUMBERS

_MANY_UNUSUAL = 0.1


def take_in(task: dict[str, Any], other_files: dict[str, Path], staging: Staging) -> Inventory:
    """Stage a task's data, and say what it holds."""
    dataset = layout_named(task["layout"]).read(task, staging)
    description, train = dataset.description, dataset.splits["train"]
    description.simulated = (train.file.parent / MARKER).exists()
    if task["site"]:
        description.site = [task["site"]["lon"], task["site"]["lat"]]
    if task["weather"]:
        dataset.traits.append("weather")
    copies = {name: staging.copy(path) for name, path in other_files.items()}

    assert train.labels is not None
    known = train.labels["label"].notna().to_numpy()
    if not known.any():
        raise InputError(f"{train.file}: no row has a label in '{description.target}'")
    if unlabelled := int((~known).sum()):
        dataset.notes.append(
            f"{unlabelled} of {len(known)} training rows have no label. They are predicted, and "
            "give context, but are neither fitted nor scored."
        )
    units = held_out_units(train.rows.join(train.labels), description.series)[known]
    if description.classes:
        _check_classes(dataset, train.labels["label"])
    description.metric = task.get("metric")
    if (description.scored_by in OF_NUMBERS) == bool(description.classes):
        kind = "classes" if description.classes else "a number"
        raise InputError(f"config: the metric {task['metric']} does not score {kind}")
    follow_sample(dataset, staging)
    inventory = Inventory(
        description,
        {name: _stage(name, split, staging) for name, split in dataset.splits.items()},
        dataset.traits,
        units.nunique().to_dict(),
        staging.files,
        dataset.recipes or ("classes" if description.classes else "numbers"),
        staging.pieces,
        copies,
        notes=dataset.notes,
        doubts=dataset.doubts,
        unlabelled=unlabelled,
    )
    if test := dataset.splits.get("test"):
        _compare_splits(train, test, inventory)
        if "columns" in dataset.traits:
            inventory.doubts += _compare_columns(dataset, staging, task.get("extrapolate", False))
    ids = pd.concat(split.rows["id"] for split in dataset.splits.values()).tolist()
    staging.store("ids.json", lambda path: write_json(path, ids, indent=None))
    if probe := sorted(staging.folder.glob(f"{PROBE}/*")):
        staging.pieces[PROBE] = digest([(path.name, file_digest(path)) for path in probe])
    return inventory


def _check_classes(dataset: Dataset, labels: pd.Series) -> None:
    description, train = dataset.description, dataset.splits["train"]
    for name in description.classes:
        if normalise(name) == normalise(description.id):
            cause = f"the class '{name}' would share a column of the submission with the id"
            raise InputError(f"{train.file}: {cause}; rename the id column")
    counts = labels.value_counts().sort_index()
    if single := counts.index[counts == 1].tolist():
        dataset.notes.append(f"Classes with one row, which no fold can learn: {some(single, 10)}.")
    placed = {"time", "position"} <= set(dataset.traits)
    for name, split in dataset.splits.items() if placed else ():
        dataset.notes += coarse_time_notes(split.rows, f"{name} rows")
    if not placed or not have_neighbours(train.rows):
        dataset.traits.append("no_neighbours")
        if placed:
            dataset.notes.append("Few rows have a neighbour, so `default` uses no flock context.")


def _stage(name: str, split: SplitData, staging: Staging) -> SplitSummary:
    staging.write(f"{name}-rows", split.rows[["id", *split.rows.columns.drop("id")]])
    summary = SplitSummary(str(split.file), len(split.rows), split.content, split.shards)
    if split.labels is not None and split.labels["label"].notna().any():
        staging.write(f"{name}-labels", split.labels)
    if "time" in split.rows:
        # An hour on each side: a row takes the weather of the hour before it, and may end later.
        ends = (split.rows["time"].min() - 3600, split.rows["time"].max() + 3600)
        summary.period = [str(pd.Timestamp(end, unit="s").date()) for end in ends]
    return summary


def _compare_columns(dataset: Dataset, staging: Staging, accepted: bool) -> list[str]:
    """Stop if most test values of a column are far from training's, as in another unit."""
    train, test = (
        pd.read_parquet(staging.folder / f"{split}.parquet").iloc[:, 1:] for split in dataset.splits
    )
    novelty = fit_novelty(train)
    if (far := far_columns(novelty, test, dataset.description.columns)) and not accepted:
        advice = "check the units, or accept that with 'extrapolate: true'"
        raise InputError(f"{dataset.splits['test'].file}: {far}; {advice}")
    doubts = [f"In the test set, {far}. No score covers such rows."] * bool(far)
    if (unusual := (unusual_features(novelty, test) != "").mean()) > _MANY_UNUSUAL:
        doubts.append(f"{unusual:.0%} of test rows are unlike training's; see predictions.csv.")
    return doubts


def _compare_splits(train: SplitData, test: SplitData, inventory: Inventory) -> None:
    """A score on the test set says less when the model has seen its series or its days."""
    series = inventory.description.series
    if not series and "time" not in train.rows:
        return
    seen, new = (
        held_out_units(each.rows[[series or "time"]], series).iloc[:, 0] for each in (train, test)
    )
    shared = int(new.isin(seen).sum())
    inventory.continues = bool(series and shared)
    if shared and "test-labels.parquet" in inventory.pieces:
        units = f"{series or 'day'}s"
        inventory.doubts.append(
            f"{shared} of {len(new)} test rows are from {units} that training has too, so the test "
            f"score is not one on new {units}."
        )
