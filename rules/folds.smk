rule assign_folds:
    """The fold of every row under every scheme."""
    input:
        plan.inputs("assign_folds"),
    output:
        plan.task + "/folds.parquet",
    log:
        plan.log("assign_folds"),
    localrule: True
    threads: 1
    resources:
        **plan.resources("assign_folds"),
    params:
        command=plan.arguments("assign_folds"),
    shell:
        "{params.command:q} > {log:q}"
