rule explain_rows:
    """Attributions, and counterfactuals for borderline rows."""
    input:
        plan.inputs("explain_rows"),
    output:
        directory(plan.task + "/explanations"),
    log:
        plan.log("explain_rows"),
    localrule: True
    threads: 1
    resources:
        **plan.resources("explain_rows"),
    params:
        command=plan.arguments("explain_rows"),
    shell:
        "{params.command:q} > {log:q}"


rule decide_curtailment:
    """Log, alert or curtail for each track, and what each threshold would cost."""
    input:
        plan.inputs("decide_curtailment"),
    output:
        directory(plan.task + "/curtailment"),
    log:
        plan.log("decide_curtailment"),
    localrule: True
    threads: 1
    resources:
        **plan.resources("decide_curtailment"),
    params:
        command=plan.arguments("decide_curtailment"),
    shell:
        "{params.command:q} > {log:q}"


rule label_tracks:
    """Training rows from camera detections."""
    input:
        plan.inputs("label_tracks"),
    output:
        directory(plan.task + "/labelled"),
    log:
        plan.log("label_tracks"),
    localrule: True
    threads: 1
    resources:
        **plan.resources("label_tracks"),
    params:
        command=plan.arguments("label_tracks"),
    shell:
        "{params.command:q} > {log:q}"
