from typing import Any

import pandas as pd

from skyfold.files import read_json
from skyfold.layouts.base import layout_named
from skyfold.model.feature_tables import read_sets
from skyfold.model.folder import read_model
from skyfold.model.held_out import read_blended
from skyfold.model.submission import read_test
from skyfold.report.content import page_content
from skyfold.report.flow import lay_out
from skyfold.report.page import render_page
from skyfold.report.run import Run
from skyfold.workflow.job import first, running
from skyfold.workflow.timing import timed_stages

snakemake: Any

with running(snakemake) as job:
    (info, members), metrics = read_model(job.input.model), read_json(job.input.metrics)
    about, blended = info.description, list(read_blended(job.input.held_out).values())
    weights = dict(zip(info.roles, info.ensemble["blend"]["weights"], strict=True))
    test = None
    if predictions := first(job.input.test_predictions):
        test = read_test(about, job.input.test_rows[0], predictions, first(job.input.test_labels))
    files = {"train": job.input.train_features, "test": job.input.test_features}

    run = Run(
        about,
        metrics,
        pd.read_parquet(job.input.folds),
        blended[0],
        job.params.settings["models"],
        test,
        job.input.shards,
        members,
        lambda split, sets, rows: read_sets([files[split][info.sets.index(n)] for n in sets], rows),
    )
    layout = layout_named(about.layout)
    sections = layout.report_sections(run)
    content = {
        **page_content(run, info.sets, weights, blended[-1]["ensemble"], first(job.input.variants)),
        **sections.values,
        "layout": layout,
        "sections": sections,
        "task": snakemake.wildcards.task,
        "manifest": read_json(job.input.manifest),
        "flow": lay_out(timed_stages(job.output.page.parent, job.params.timed)),
    }
    job.output.page.write_text(render_page(content), encoding="utf-8")
