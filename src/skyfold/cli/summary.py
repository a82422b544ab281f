"""The scores and the files of a run, as printed at its end."""

import csv
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from skyfold.config.schema import Config
from skyfold.files import read_json
from skyfold.wording import (
    METRIC_NAMES,
    TRAFFIC_CAUTION,
    choice_line,
    curtailment_lines,
    estimate,
    score_lines,
)

_SHOWN = {
    "ensemble": ("oof.parquet", "model", "metrics.json", "variants.csv", "to_label.csv"),
    "submit": ("submission.csv", "predictions.csv"),
    "explain": ("explanations",),
    "curtail": ("curtailment",),
    "traffic": ("traffic.csv",),
    "label": ("labelled",),
    "report": ("manifest.json", "report.html"),
}


def print_summary(config: Config, targets: list[str]) -> None:
    """Show what these targets have made current, and nothing that may be older."""
    stages = [stage for stage in _SHOWN if stage in targets or not targets]
    files = [file for stage in stages for file in _SHOWN[stage]]
    if {"submit", "report"} & set(stages):
        files = list(dict.fromkeys([*_SHOWN["ensemble"][:3], *files]))
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    for name in config.tasks:
        folder = Path(config.results, name)
        current = [file for file in files if (folder / file).exists()]
        console.print(f"\n{name}", style="bold")
        if "metrics.json" in current:
            metrics = read_json(folder / "metrics.json")
            for line in [*score_lines(metrics), *metrics["notes"]]:
                console.print(f"  {line}")
        if "curtailment" in current:
            for line in curtailment_lines(read_json(folder / "curtailment" / "summary.json")):
                console.print(f"  {line}")
        if "traffic.csv" in current:
            console.print(f"  {TRAFFIC_CAUTION}")
        if "variants.csv" in current:
            with (folder / "variants.csv").open(encoding="utf-8", newline="") as stream:
                rows = list(csv.DictReader(stream))
            console.print(_variants(rows), soft_wrap=False)
            console.print(f"  {choice_line(rows[0], rows[0]['metric'])}")
        console.print(f"  Files in {folder}" + (f": {', '.join(current)}" if current else ""))


def _variants(rows: list[dict[str, Any]]) -> Table:
    first = rows[0]
    metric = METRIC_NAMES[first["metric"]]
    heading = f"{metric} by {first['scheme']}" + " (simulated)" * (first["simulated"] == "True")
    table = Table("variant", heading, "difference", box=None, padding=(0, 0, 0, 2))

    def cell(row: dict[str, Any], key: str) -> str:
        interval = [float(end) for end in (row[f"{key}_low"], row[f"{key}_high"]) if end]
        return estimate({"value": float(row[key]), "interval": interval}, first["metric"])

    for row in rows:
        if row["scheme"] == first["scheme"]:
            difference = "" if row is first else cell(row, "difference")
            table.add_row(row["variant"], cell(row, "score"), difference)
    return table
