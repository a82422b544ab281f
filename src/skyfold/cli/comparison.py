"""What differs between two runs, and whether the score does."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from skyfold.errors import InputError
from skyfold.files import is_damaged, read_json
from skyfold.learn.metrics import CONFIDENCE, paired_difference
from skyfold.learn.splits import weights_of
from skyfold.settings import some
from skyfold.wording import HIGHER_IS_BETTER, METRIC_NAMES, OF_NUMBERS, estimate, scheme_name
from skyfold.workflow.publishing import runs_in_order

_SECTIONS = ("config", "inputs", "libraries")


def last_pairs(results: Path) -> list[list[Path]]:
    """The last two runs of each task."""
    pairs = [
        [runs / run for run in runs_in_order(runs)[-2:]] for runs in sorted(results.glob("*/runs"))
    ]
    if pairs := [pair for pair in pairs if len(pair) == 2]:
        return pairs
    raise InputError(f"{results}: no task has two runs yet; change a setting and run again")


def find_run(name: str, results: Path) -> Path:
    """The folder of a run, from its name or path."""
    for folder in (Path(name), results / name, *(runs / name for runs in results.glob("*/runs"))):
        if (folder / "manifest.json").is_file():
            # A task's folder may be half way through another run; its record is whole.
            kept = folder / "runs" / read_json(folder / "manifest.json")["run"]
            return kept if kept.is_dir() else folder
    raise InputError(f"{name}: not a run; runs are in {results}/<task>/runs")


def compare_runs(first: Path, second: Path) -> Iterator[str]:
    """Lines on what differs between two runs, and on their scores."""
    for run in (first, second):
        if is_damaged(run):
            raise InputError(f"{run}: the record of this run is damaged; delete the folder")
    yield f"A: {first}\nB: {second}"
    before, after = (read_json(run / "manifest.json") for run in (first, second))
    changes = [line for key in _SECTIONS for line in _changes(key, before[key], after[key])]
    code = before["code"], after["code"]
    if modules := sorted({name for name, _ in code[0].items() ^ code[1].items()}):
        changes.append(f"  code: {len(modules)} module(s) differ: {some(modules)}")
    yield from changes or ["No setting differs."]

    metrics = [read_json(run / "metrics.json") for run in (first, second)]
    for label, each in zip("AB", metrics, strict=True):
        headline = each["headline"]
        name, mark = METRIC_NAMES[headline["metric"]], " on simulated data" * each["simulated"]
        score = estimate(headline, headline["metric"])
        yield f"{label}: {name} {score}{mark}, {scheme_name(headline['scheme'])}"
    yield _paired(first, second, metrics)


def _changes(key: str, before: Any, after: Any) -> Iterator[str]:
    key = key.removeprefix("config.")
    if isinstance(before, dict) and isinstance(after, dict):
        for name in {**before, **after}:
            yield from _changes(f"{key}.{name}", before.get(name), after.get(name))
    elif before != after:
        if before is None and isinstance(after, dict):
            yield f"  {key}: only in B"
        elif after is None and isinstance(before, dict):
            yield f"  {key}: only in A"
        elif key.startswith("inputs") and not key.endswith(".rows"):
            yield f"  {key}: differs"
        else:
            yield f"  {key}: {before} -> {after}"


def _paired(first: Path, second: Path, metrics: list[dict[str, Any]]) -> str:
    headlines = [each["headline"] for each in metrics]
    scheme, metric = headlines[0]["scheme"], headlines[0]["metric"]
    if (scheme, metric) != (headlines[1]["scheme"], headlines[1]["metric"]):
        return "No paired difference: the runs do not hold out the same kind of unit or target."
    a, b = (pd.read_parquet(run / "folds.parquet").set_index("id") for run in (first, second))
    common = a[a["label"].eq(b["label"].reindex(a.index))]
    outputs = [each["outputs"] for each in metrics]
    if common.empty or (metric not in OF_NUMBERS and set(outputs[0]) != set(outputs[1])):
        return "No paired difference: the runs do not share labelled rows and classes."
    predicted = []
    for run, rows, columns in zip((first, second), (a, b), outputs, strict=True):
        order = columns if metric in OF_NUMBERS else outputs[0]
        held_out = pd.read_parquet(run / "oof.parquet", columns=[columns[name] for name in order])
        if "position" in rows:
            held_out = held_out.iloc[rows["position"]]
        predicted.append(held_out.set_axis(rows.index).loc[common.index].to_numpy())
    units = pd.factorize(common[f"{scheme}_unit"], sort=True)[0]
    found = paired_difference(
        common["y"].to_numpy(), predicted[1], predicted[0], metric, units, weights_of(common)
    )
    low, high = found["interval"] or (-1, 1)
    better = "B" if (found["value"] > 0) == (metric in HIGHER_IS_BETTER) else "A"
    verdict = "within noise" if low <= 0 <= high else f"{better} is better"
    basis = f"on {len(common)} shared rows, paired {CONFIDENCE:.0%} interval"
    return f"B - A: {estimate(found, metric)} {basis}: {verdict}"
