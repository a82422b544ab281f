rule explain_rows:
    """Attributions, and counterfactuals for borderline rows."""
    input:
        unpack(lambda w: task(w).deployment.rows_to_explain()),
        unpack(lambda w: task(w).deployment.exposure()),
        checked=data_checked,
        model="<task>/ensemble/model",
    output:
        folder=directory("<task>/explanations"),
    params:
        settings=lambda w: task(w).deployment.settings("explain", "curtail"),
        data=lambda w: task(w).deployment.turbines_hash(),
        code=lambda w: fingerprint("explain_rows", *task(w).ensemble.model_code()),
        originals=lambda w, input: task(w).originals(),
    log:
        "<task>/logs/explain_rows.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/explain_rows.py"


rule decide_curtailment:
    """Log, alert or curtail for each track, and what each threshold would cost."""
    input:
        unpack(lambda w: task(w).deployment.exposure()),
        checked=data_checked,
        folds="<task>/folds.parquet",
        oof="<task>/ensemble/oof.parquet",
        submission=lambda w: task(w).if_tested("submission.csv"),
    output:
        folder=directory("<task>/curtailment"),
    params:
        settings=lambda w: task(w).deployment.settings("curtail"),
        data=lambda w: task(w).deployment.turbines_hash(),
        code=fingerprint("decide_curtailment"),
        originals=lambda w, input: task(w).originals(),
    log:
        "<task>/logs/decide_curtailment.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/decide_curtailment.py"


rule label_tracks:
    """Training rows from camera detections."""
    input:
        checked=data_checked,
        detections=lambda w: task(w).copy_of(task(w).settings.cameras.detections),
        tracks=lambda w: task(w).copy_of(task(w).settings.cameras.tracks),
    output:
        folder=directory("<task>/labelled"),
    params:
        settings=lambda w: task(w).deployment.settings("cameras"),
        data=lambda w: task(w).deployment.camera_hashes(),
        code=fingerprint("label_tracks"),
        originals=lambda w, input: task(w).originals(),
    log:
        "<task>/logs/label_tracks.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/label_tracks.py"
