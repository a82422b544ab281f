"""`report.html`: reading what a run made, for the page to show."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.dataset as ds

from skyfold.learn.arrays import Array
from skyfold.learn.member import Member
from skyfold.learn.metrics import headline_score, paired_difference
from skyfold.report.drift import largest_drifts
from skyfold.report.flow import lay_out
from skyfold.report.importance import feature_importance
from skyfold.report.page import render_page
from skyfold.report.selection import sampled
from skyfold.tables.reader import read_table
from skyfold.workflow import wording
from skyfold.workflow.feature_tables import table_attrs
from skyfold.workflow.files import read_json
from skyfold.workflow.model_folder import read_model
from skyfold.workflow.planning.task_plan import TaskPlan
from skyfold.workflow.runner import Work
from skyfold.workflow.stages.report_subjects import subject_sections
from skyfold.workflow.stages.report_timing import timed_stages

DRIFT_ROWS = 10_000
EXPLAINED_ROWS = 100
MOST_RESAMPLED_CELLS = 500_000


def write_report(work: Work) -> None:
    files, metrics = work.inputs, read_json(work.inputs["metrics"])
    about, members = read_model(files["model"])
    rows, classify = pd.read_parquet(files["folds"]), bool(about.description.classes)
    headline, finest = (list(metrics["schemes"])[at] for at in (0, -1))
    with np.load(files["held_out"]) as stored:
        predicted = {scheme: stored[f"{scheme} ensemble"] for scheme in {headline, finest}}
        bounds = stored.get(f"{headline} bounds")
    held_out = predicted[headline]
    weights = dict(zip(about.roles, about.head["blend"]["weights"], strict=True))
    used = {name: Member.load(s[0]) for name, s in members.items() if s and weights.get(name, 1)}
    train = _sample_features(files["train"], about.sets)
    test = files["test"] and _sample_features(files["test"]["features"], about.sets)
    content = {
        "task": work.settings["task"],
        "wording": wording,
        "about": about.description,
        "manifest": read_json(files["manifest"]),
        "metrics": metrics,
        "weights": weights,
        "gap": finest != headline and _gap(rows, headline, predicted[finest], held_out, classify),
        "units": metrics.get("per_unit")
        or _per_fold(rows, held_out, metrics["headline"], classify),
        "variants": files["variants"] and _variants(files["variants"]),
        "drifts": None if test is None else largest_drifts(train, test),
        "drift_rows": DRIFT_ROWS,
        "importance": feature_importance(used, train.iloc[sampled(len(train), EXPLAINED_ROWS)]),
        "flow": lay_out(timed_stages(TaskPlan.load(work.folder))),
        **subject_sections(work, about.description, metrics, rows, held_out, bounds),
    }
    work.outputs[0].write_text(render_page(content), encoding="utf-8")


def _sample_features(path: Path, sets: list[str]) -> pd.DataFrame:
    known, table = table_attrs(path)["sets"], ds.dataset(path)
    columns = [column for name in sets for column in known[name]]
    at = sampled(table.count_rows(), DRIFT_ROWS)
    sample = table.take(at, columns=columns, batch_readahead=0, use_threads=False)
    return sample.replace_schema_metadata().to_pandas()


def _gap(
    rows: pd.DataFrame, scheme: str, leaky: Array, held_out: Array, classify: bool
) -> dict[str, Any]:
    """How a leakier split changes the score. On large data, an interval would take minutes."""
    y = rows["y"].to_numpy()
    if held_out.size > MOST_RESAMPLED_CELLS:
        change = headline_score(y, leaky, classify) - headline_score(y, held_out, classify)
        return {"value": change, "interval": None}
    units = pd.factorize(rows[f"{scheme}_unit"], sort=True)[0]
    return paired_difference(y, leaky, held_out, classify, units)


def _per_fold(
    rows: pd.DataFrame, predicted: Array, headline: dict[str, Any], classify: bool
) -> dict[str, dict[str, float]]:
    """Groups and rows are too small to score one by one."""
    y, metric = rows["y"].to_numpy(), headline["metric"]
    return {
        f"fold {fold + 1}": {
            "rows": len(at),
            metric: headline_score(y[at], predicted[at], classify),
        }
        for fold, at in rows.groupby(f"{headline['scheme']}_fold").indices.items()
    }


def _variants(path: Path) -> list[dict[str, Any]]:
    table = read_table(path, ["variant", "scheme"])

    def estimates(name: str) -> list[dict[str, Any]]:
        columns = (table.numbers(name + end).tolist() for end in ("", "_low", "_high"))
        return [{"value": value, "interval": ends} for value, *ends in zip(*columns, strict=True)]

    lines = {name: table.text(name).tolist() for name in ("variant", "scheme")}
    lines |= {name: estimates(name) for name in ("score", "difference")}
    return [dict(zip(lines, line, strict=True)) for line in zip(*lines.values(), strict=True)]
