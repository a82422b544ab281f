from skyfold.workflow.report_inputs import staged_test_frames


rule write_manifest:
    """Record what the run was made from, and remove results that the config no longer asks for."""
    input:
        checked=data_checked,
        metrics="<task>/metrics.json",
        oof="<task>/ensemble/oof.parquet",
        folds="<task>/folds.parquet",
    output:
        manifest="<task>/manifest.json",
    params:
        manifest=lambda w: task(w).manifest(),
        results=lambda w: task(w).results(),
    log:
        "<task>/logs/write_manifest.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/write_manifest.py"


rule write_report:
    """One page of scores, errors and explanations, which opens offline."""
    input:
        unpack(lambda w: task(w).ensemble.test(only_if_labelled=False)),
        checked=data_checked,
        manifest="<task>/manifest.json",
        metrics="<task>/metrics.json",
        folds="<task>/folds.parquet",
        all_folds="<task>/all_folds.parquet",
        held_out="<task>/ensemble/held_out.npz",
        model="<task>/ensemble/model",
        train_features=lambda w: task(w).ensemble.features("train"),
        test_features=lambda w: task(w).ensemble.features("test"),
        shards=lambda w: task(w).staged_shards("train"),
        test_shards=lambda w: staged_test_frames(task(w)),
        variants=lambda w: task(w).if_varied("variants.csv"),
        curtailment=lambda w: task(w).deployment.if_asked("curtail", "curtailment"),
        policy=lambda w: task(w).deployment.if_asked("curtail", "ensemble/policy"),
        traffic=lambda w: task(w).deployment.if_asked("traffic", "traffic.csv"),
    output:
        page=report("<task>/report.html", category="Reports", labels={"task": "{task}"}),
    params:
        settings=lambda w: task(w).ensemble.scoring(),
        code=lambda w: fingerprint("write_report", *task(w).ensemble.report_code()),
        timed=lambda w, input: task(w).results(),
    log:
        "<task>/logs/write_report.log",
    resources:
        **cluster_resources(lambda w: task(w).costs.table("train")),
    conda:
        conda_environment
    script:
        "../scripts/write_report.py"
