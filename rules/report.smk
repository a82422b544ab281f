rule write_manifest:
    """What the run was made from."""
    input:
        plan.inputs("write_manifest"),
    output:
        plan.task + "/manifest.json",
    log:
        plan.log("write_manifest"),
    localrule: True
    threads: 1
    resources:
        **plan.resources("write_manifest"),
    params:
        command=plan.arguments("write_manifest"),
    shell:
        "{params.command:q} > {log:q}"


rule write_report:
    """One page of scores, errors and explanations, which opens offline."""
    input:
        plan.inputs("write_report"),
    output:
        report(plan.task + "/report.html", category="Reports", labels={"task": "{task}"}),
    log:
        plan.log("write_report"),
    threads: 1
    resources:
        **plan.resources("write_report"),
    params:
        command=plan.arguments("write_report"),
    shell:
        "{params.command:q} > {log:q}"
