rule fit_calibrators:
    """A calibrator per model and fold."""
    input:
        checked=data_checked,
        folds="<task>/all_folds.parquet",
        predictions=lambda w: task(w).fits.predictions(),
    output:
        calibrators="<task>/calibrators.json",
    params:
        fits=lambda w: task(w).fits.of_recipe(),
        settings=lambda w: {"calibration": task(w).recipe.calibration},
        code=lambda w: fingerprint("fit_calibrators", *task(w).ensemble.routing_code()),
    log:
        "<task>/logs/fit_calibrators.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/fit_calibrators.py"


rule blend_models:
    """The cross-fitted ensemble, and the model to save."""
    input:
        checked=data_checked,
        folds="<task>/all_folds.parquet",
        places="<task>/feature_sets/train/place.parquet",
        calibrators="<task>/calibrators.json",
        predictions=lambda w: task(w).fits.predictions(),
        fitted=lambda w: task(w).fits.final_fits(),
        features=lambda w: task(w).ensemble.features("train"),
        weather=lambda w: task(w).ensemble.weather(),
        probe=lambda w: task(w).piece("probe"),
    output:
        held_out="<task>/ensemble/held_out.npz",
        oof="<task>/ensemble/oof.parquet",
        predicted="<task>/ensemble/predicted.parquet",
        search="<task>/ensemble/search.json",
        model=directory("<task>/ensemble/model"),
    params:
        fits=lambda w: task(w).fits.of_recipe(),
        settings=lambda w: {"blend": task(w).ensemble.blending()},
        model=lambda w: task(w).ensemble.model_info(),
        data=lambda w: task(w).hashes("probe"),
        code=lambda w: fingerprint("blend_models", *task(w).ensemble.feature_code()),
    log:
        "<task>/logs/blend_models.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/blend_models.py"


rule publish_model:
    """Put the new model in the place of the last good one, only now that it is whole."""
    input:
        checked=data_checked,
        model="<task>/ensemble/model",
        oof="<task>/ensemble/oof.parquet",
        policy=lambda w: task(w).deployment.if_asked("curtail", "ensemble/policy"),
    output:
        # `update` keeps Snakemake from deleting these first. After a failure it puts the old ones
        # back and counts them as current, so the targets also ask for `published`.
        model=update(directory("<task>/model")),
        info=update("<task>/model/model.json"),
        oof=update("<task>/oof.parquet"),
        published="<task>/.state/published",
    params:
        prepared=lambda w, output: clear_backup(output.model),
    log:
        "<task>/logs/publish_model.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/publish_model.py"


rule write_submission:
    """The model applied to the test features."""
    input:
        checked=data_checked,
        model="<task>/ensemble/model",
        folds="<task>/folds.parquet",
        rows="<task>/feature_sets/test/rows.parquet",
        features=lambda w: task(w).ensemble.features("test"),
        order=lambda w: task(w).piece("order.parquet"),
    output:
        submission="<task>/submission.csv",
        predictions="<task>/predictions.csv",
    params:
        data=lambda w: task(w).hashes("order.parquet"),
        code=lambda w: fingerprint("write_submission", *task(w).ensemble.model_code()),
    log:
        "<task>/logs/write_submission.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/write_submission.py"


rule score_model:
    """Scores with intervals. It reads the test labels, so no model may follow it."""
    input:
        unpack(lambda w: task(w).ensemble.test(only_if_labelled=True)),
        checked=data_checked,
        folds="<task>/folds.parquet",
        held_out="<task>/ensemble/held_out.npz",
        search="<task>/ensemble/search.json",
        weather=lambda w: task(w).ensemble.weather(),
        rows=lambda w: task(w).ensemble.rows_to_count(),
    output:
        metrics="<task>/metrics.json",
    params:
        data=lambda w: task(w).hashes("test-labels.parquet"),
        settings=lambda w: task(w).ensemble.scoring(),
        code=lambda w: fingerprint("score_model", *task(w).ensemble.scoring_code()),
    log:
        "<task>/logs/score_model.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/score_model.py"


rule compare_variants:
    """The recipe beside its variants."""
    input:
        checked=data_checked,
        folds="<task>/all_folds.parquet",
        places="<task>/feature_sets/train/place.parquet",
        held_out="<task>/ensemble/held_out.npz",
        predictions=lambda w: task(w).fits.predictions(*task(w).recipes.variants),
    output:
        table="<task>/variants.csv",
    params:
        settings=lambda w: task(w).ensemble.variants(),
        code=lambda w: fingerprint("compare_variants", *task(w).ensemble.variants_code()),
    log:
        "<task>/logs/compare_variants.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/compare_variants.py"


rule rank_unlabelled:
    """The training rows without a label, with those first whose label would help most."""
    input:
        checked=data_checked,
        folds="<task>/all_folds.parquet",
        places="<task>/feature_sets/train/place.parquet",
        oof="<task>/ensemble/predicted.parquet",
    output:
        table="<task>/to_label.csv",
    params:
        settings=lambda w: task(w).deployment.settings(),
        code=fingerprint("rank_unlabelled"),
    log:
        "<task>/logs/rank_unlabelled.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/rank_unlabelled.py"
