rule fit_calibrators:
    """A calibrator per model and fold."""
    input:
        plan.inputs("fit_calibrators"),
    output:
        plan.task + "/calibrators.json",
    log:
        plan.log("fit_calibrators"),
    localrule: True
    threads: 1
    resources:
        **plan.resources("fit_calibrators"),
    params:
        command=plan.arguments("fit_calibrators"),
    shell:
        "{params.command:q} > {log:q}"
