rule assign_folds:
    """The fold of every scored training row under every scheme, and the same of all rows."""
    input:
        checked=data_checked,
        rows=lambda w: task(w).piece("train-rows.parquet"),
        labels=lambda w: task(w).piece("train-labels.parquet"),
        usable=lambda w: task(w).features.order("train"),
    output:
        folds="<task>/folds.parquet",
        all_rows="<task>/all_folds.parquet",
    params:
        data=lambda w: task(w).hashes("train-rows.parquet", "train-labels.parquet"),
        settings=lambda w: {"schemes": task(w).recipes.schemes, **task(w).target()},
        code=fingerprint("assign_folds"),
    log:
        "<task>/logs/assign_folds.log",
    localrule: True
    priority: 1
    conda:
        conda_environment
    script:
        "../scripts/assign_folds.py"


rule fit_model:
    """One model and seed, on a batch of folds. The last batch also fits all rows."""
    input:
        unpack(lambda w: task(w).fits.features(w.model, w.batch)),
        checked=data_checked,
        folds="<task>/all_folds.parquet",
    output:
        predictions="<task>/oof/{model}/{batch}/predictions.npz",
        fitted=directory("<task>/oof/{model}/{batch}/model"),
    params:
        settings=lambda w: task(w).fits.settings(w.model, w.batch),
        code=lambda w: fingerprint("fit_model", *task(w).fits.code(w.model, w.batch)),
        checkpoints=lambda w, input: task(w).fits.checkpoints(w.model, w.batch),
        originals=lambda w, input: task(w).originals(),
    log:
        "<task>/logs/fit_model/{model}/{batch}.log",
    # The longest first, so that no core waits for one at the end.
    priority: lambda w, input: task(w).fits.cost(w.model, w.batch).seconds if input.get("train") else 0
    resources:
        **cluster_resources(lambda w: task(w).fits.cost(w.model, w.batch)),
    conda:
        conda_environment
    script:
        "../scripts/fit_model.py"
