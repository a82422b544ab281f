# With `keep_maps: false`, Snakemake drops each map once its features exist.
kept = str if plan.keep_maps else temp


rule decode_frames:
    """A shard of images to coldness or kelvin maps."""
    input:
        plan.inputs("decode_frames"),
    output:
        kept(plan.task + "/maps/{name}.arrow"),
    log:
        plan.log("decode_frames", "{name}"),
    threads: 1
    resources:
        **plan.resources("decode_frames"),
    params:
        command=plan.arguments("decode_frames"),
    shell:
        "{params.command:q} > {log:q}"


rule decode_tracks:
    """A shard of EWKB tracks to point arrays."""
    input:
        plan.inputs("decode_tracks"),
    output:
        plan.task + "/points/{name}.arrow",
    log:
        plan.log("decode_tracks", "{name}"),
    threads: 1
    resources:
        **plan.resources("decode_tracks"),
    params:
        command=plan.arguments("decode_tracks"),
    shell:
        "{params.command:q} > {log:q}"
