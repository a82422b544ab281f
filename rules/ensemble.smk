rule blend_models:
    """The cross-fitted ensemble, and the saved model."""
    input:
        plan.inputs("blend_models"),
    output:
        plan.task + "/oof.parquet",
        plan.task + "/held_out.npz",
        directory(plan.task + "/model"),
    log:
        plan.log("blend_models"),
    localrule: True
    threads: 1
    resources:
        **plan.resources("blend_models"),
    params:
        command=plan.arguments("blend_models"),
    shell:
        "{params.command:q} > {log:q}"


rule score_model:
    """Scores with intervals."""
    input:
        plan.inputs("score_model"),
    output:
        plan.task + "/metrics.json",
    log:
        plan.log("score_model"),
    localrule: True
    threads: 1
    resources:
        **plan.resources("score_model"),
    params:
        command=plan.arguments("score_model"),
    shell:
        "{params.command:q} > {log:q}"


rule compare_variants:
    """The recipe beside its variants."""
    input:
        plan.inputs("compare_variants"),
    output:
        plan.task + "/variants.csv",
    log:
        plan.log("compare_variants"),
    localrule: True
    threads: 1
    resources:
        **plan.resources("compare_variants"),
    params:
        command=plan.arguments("compare_variants"),
    shell:
        "{params.command:q} > {log:q}"
