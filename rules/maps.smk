rule decode_frames:
    """A shard of images to coldness or kelvin maps, and the problem of each that cannot be judged."""
    input:
        checked=data_checked,
        listing=lambda w: task(w).piece(f"{w.shard}.json"),
        images=lambda w: task(w).images(),
    output:
        maps=(str if TASKS.config.keep_maps else temp)("<task>/maps/{kind}-{shard}.arrow"),
        problems="<task>/shards/problems/{kind}-{shard}.parquet",
    wildcard_constraints:
        kind=any_of(MAPS),
    params:
        data=lambda w: {"images": task(w).shard_hash(w.shard)},
        camera=lambda w: task(w).description.camera(w.kind),
        code=lambda w: fingerprint("decode_frames", MAPS[w.kind], *TASKS.readers(w.task)),
    log:
        "<task>/logs/decode_frames/{kind}-{shard}.log",
    resources:
        **cluster_resources(lambda w: task(w).costs.shard(w.shard)),
    conda:
        conda_environment
    script:
        "../scripts/decode_frames.py"


rule decode_tracks:
    """A shard of EWKB tracks to points, and to where and when each track is."""
    input:
        checked=data_checked,
        tracks=lambda w: task(w).piece(f"{w.shard}.arrow"),
    output:
        points="<task>/points/{shard}.arrow",
        places="<task>/shards/place/{shard}.parquet",
    params:
        data=lambda w: {"tracks": task(w).shard_hash(w.shard)},
        code=fingerprint("decode_tracks"),
        # Snakemake does not track a param that takes `input`. This one is only for messages.
        file=lambda w, input: task(w).split_of(w.shard).file,
    log:
        "<task>/logs/decode_tracks/{shard}.log",
    resources:
        **cluster_resources(lambda w: task(w).costs.shard(w.shard)),
    conda:
        conda_environment
    script:
        "../scripts/decode_tracks.py"
