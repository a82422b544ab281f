from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from skyfold.files import read_json
from skyfold.layouts.base import layout_named
from skyfold.learn.arrays import Array
from skyfold.model.feature_tables import read_sets
from skyfold.model.folder import read_model
from skyfold.model.held_out import read_blended
from skyfold.model.saved_policy import read_policy
from skyfold.model.submission import read_test
from skyfold.report.content import page_content
from skyfold.report.curtailment import curtailment_section
from skyfold.report.first_screen import first_screen
from skyfold.report.flow import lay_out
from skyfold.report.page import render_page
from skyfold.report.run import Run
from skyfold.report.traffic import read_traffic, traffic_section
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
    rows = pd.read_parquet(job.input.folds)

    def features(split: str, sets: Iterable[str], chosen: Array) -> pd.DataFrame:
        paths = [files[split][info.sets.index(name)] for name in sets]
        if split == "train":
            # The feature sets hold the unlabelled rows too.
            everything = np.arange(pq.read_metadata(paths[0]).num_rows)
            chosen = np.isin(everything, rows["position"][chosen])
        return read_sets(paths, chosen)

    run = Run(
        about,
        metrics,
        rows,
        blended[0],
        job.params.settings["models"],
        test,
        job.input.shards,
        job.input.test_shards,
        members,
        features,
    )
    layout = layout_named(about.layout)
    sections = layout.report_sections(run)
    curtailment, protected, traffic = None, [], first(job.input.traffic)
    if folder := first(job.input.curtailment):
        policy, summary = read_policy(job.input.policy[0]), read_json(folder / "summary.json")
        curtailment = curtailment_section(policy, summary, about.classes)
        protected = policy.protected(about.classes)
    assert info.scores
    content = {
        "curtailment": curtailment,
        "traffic": traffic and traffic_section(read_traffic(traffic)),
        **page_content(run, info.sets, weights, blended[-1]["ensemble"], first(job.input.variants)),
        **first_screen(run, info.scores["baseline"], layout.noun, protected),
        "labelled": pd.read_parquet(job.input.all_folds, columns=["labelled"])["labelled"].sum(),
        **sections.values,
        "layout": layout,
        "sections": sections,
        "task": snakemake.wildcards.task,
        "manifest": read_json(job.input.manifest),
        "flow": lay_out(timed_stages(job.output.page.parent, job.params.timed)),
    }
    job.output.page.write_text(render_page(content), encoding="utf-8")
