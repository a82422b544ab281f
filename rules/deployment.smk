rule explain_rows:
    """Attributions, and counterfactuals for borderline rows."""
    input:
        unpack(lambda w: task(w).deployment.rows_to_explain()),
        checked=data_checked,
        model="<task>/ensemble/model",
        policy=lambda w: task(w).deployment.if_asked("curtail", "ensemble/policy"),
    output:
        folder=directory("<task>/explanations"),
    params:
        settings=lambda w: task(w).deployment.settings("explain"),
        code=lambda w: fingerprint("explain_rows", *task(w).ensemble.model_code()),
    log:
        "<task>/logs/explain_rows.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/explain_rows.py"


rule measure_exposure:
    """How long each track is at rotor height, and how near a turbine."""
    input:
        checked=data_checked,
        points=lambda w: task(w).deployment.points(w.split),
        turbines=lambda w: task(w).deployment.turbines(),
    output:
        exposure="<task>/exposure/{split}.parquet",
    params:
        settings=lambda w: task(w).deployment.danger_zone(),
        data=lambda w: task(w).deployment.hashes(w.split),
        code=fingerprint("measure_exposure"),
        originals=lambda w, input: task(w).originals(),
    log:
        "<task>/logs/measure_exposure/{split}.log",
    resources:
        **cluster_resources(lambda w: task(w).costs.table(w.split)),
    conda:
        conda_environment
    script:
        "../scripts/measure_exposure.py"


rule fit_policy:
    """The risk from which to curtail, fitted on held-out predictions, for the saved model."""
    input:
        checked=data_checked,
        exposure="<task>/exposure/train.parquet",
        folds="<task>/all_folds.parquet",
        oof="<task>/ensemble/predicted.parquet",
        turbines=lambda w: task(w).deployment.turbines(),
    output:
        policy=directory("<task>/ensemble/policy"),
    params:
        settings=lambda w: task(w).deployment.settings("curtail"),
        data=lambda w: task(w).deployment.hashes(),
        code=fingerprint("fit_policy"),
        originals=lambda w, input: task(w).originals(),
    log:
        "<task>/logs/fit_policy.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/fit_policy.py"


rule decide_curtailment:
    """Log, alert or curtail for each track, and what that catches and costs."""
    input:
        checked=data_checked,
        exposure="<task>/exposure/train.parquet",
        folds="<task>/all_folds.parquet",
        oof="<task>/ensemble/predicted.parquet",
        policy="<task>/ensemble/policy",
        test_exposure=lambda w: task(w).if_tested("exposure/test.parquet"),
        predictions=lambda w: task(w).if_tested("predictions.csv"),
    output:
        folder=directory("<task>/curtailment"),
    params:
        settings=lambda w: task(w).deployment.settings("curtail"),
        code=fingerprint("decide_curtailment"),
    log:
        "<task>/logs/decide_curtailment.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/decide_curtailment.py"


rule count_traffic:
    """The expected tracks by hour, height band and class."""
    input:
        checked=data_checked,
        train_points=lambda w: task(w).deployment.points("train"),
        test_points=lambda w: task(w).deployment.points("test"),
        folds="<task>/all_folds.parquet",
        oof="<task>/ensemble/predicted.parquet",
        predictions=lambda w: task(w).if_tested("predictions.csv"),
    output:
        table="<task>/traffic.csv",
    params:
        settings=lambda w: task(w).deployment.settings("traffic"),
        data=lambda w: task(w).deployment.hashes("train", "test"),
        code=fingerprint("count_traffic"),
    log:
        "<task>/logs/count_traffic.log",
    resources:
        **cluster_resources(lambda w: task(w).costs.table("train")),
    conda:
        conda_environment
    script:
        "../scripts/count_traffic.py"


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
