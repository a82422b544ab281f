rule fit_model:
    """One model and seed: some of its folds, or its fit on all rows."""
    input:
        plan.inputs("fit_model"),
    output:
        directory(plan.task + "/oof/{name}"),
    wildcard_constraints:
        name=r"[^/]+/seed\d+-part\d+",
    log:
        plan.log("fit_model", "{name}"),
    threads: 1
    resources:
        **plan.resources("fit_model"),
    params:
        command=plan.arguments("fit_model"),
    shell:
        "{params.command:q} > {log:q}"
