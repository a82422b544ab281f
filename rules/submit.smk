rule write_submission:
    """The saved model applied to the test features."""
    input:
        plan.inputs("write_submission"),
    output:
        plan.task + "/submission.csv",
        plan.task + "/predictions.csv",
    log:
        plan.log("write_submission"),
    localrule: True
    threads: 1
    resources:
        **plan.resources("write_submission"),
    params:
        command=plan.arguments("write_submission"),
    shell:
        "{params.command:q} > {log:q}"
