from skyfold.workflow.planning.task_plan import STAGES


for stage in STAGES:

    rule:
        name:
            stage
        input:
            plan.targets(stage),


rule begin:
    """Every job that is due follows this one; see `skyfold.workflow.bridge`."""
    input:
        plan.request,
    output:
        plan.begun,
    log:
        plan.begun + ".log",
    localrule: True
    threads: 1
    resources:
        mem_mb=10,
        runtime=1,
    shell:
        "cp {input:q} {output:q} 2> {log:q}"
