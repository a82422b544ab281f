from pkgutil import resolve_name
from typing import Any

import pandas as pd

from skyfold.config.description import Description
from skyfold.config.feature_sets import MISSING_HOURS
from skyfold.context import Context
from skyfold.files import read_json, write_json
from skyfold.layouts.base import layout_named
from skyfold.model.feature_tables import problem_notes, read_places
from skyfold.model.held_out import read_blended
from skyfold.model.scores import score_held_out, score_test
from skyfold.model.submission import read_test
from skyfold.report.run import Run
from skyfold.workflow.job import first, running

snakemake: Any

with running(snakemake) as job:
    settings, rows = job.params.settings, pd.read_parquet(job.input.folds)
    about, blended = Description(**settings["description"]), read_blended(job.input.held_out)
    metrics = score_held_out(about, rows, blended, list(settings["models"]), settings["lone"])
    metrics["notes"] += settings["notes"]
    metrics["doubts"] += settings["doubts"]
    if searched := read_json(job.input.search):
        metrics["search"] = searched
    headline = blended[metrics["headline"]["scheme"]]
    layout = layout_named(about.layout)
    layout.add_scores(Run(about, metrics, rows, headline, settings["models"]))

    if predictions := first(job.input.test_predictions):
        test = read_test(about, job.input.test_rows[0], predictions, job.input.test_labels)
        metrics["test"] = score_test(about, test, metrics["doubts"])

    splits = {path.parent.name: read_places(path) for path in job.input.rows}
    for split, each in splits.items():
        if notes := problem_notes(each, f"{split} {layout.noun}"):
            metrics.setdefault("not_judged", {})[split] = int((each["problem"] != "").sum())
            metrics["doubts"] += notes
    missing = {
        split: resolve_name(MISSING_HOURS)(Context(each, each, pd.read_parquet(weather)))
        for (split, each), weather in zip(splits.items(), job.input.weather, strict=False)
    }
    if missing:
        counts = ", ".join(f"{count} in {split}" for split, count in missing.items())
        metrics["hours_without_weather"] = missing
        metrics["notes"].append(f"Hours without weather, left missing: {counts}.")
    metrics["notes"] += metrics["doubts"]
    write_json(job.output.metrics, metrics)
