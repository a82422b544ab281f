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
