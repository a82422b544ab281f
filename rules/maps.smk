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


rule locate_tracks:
    """Where, when and how high each track is. The check has already decoded its points."""
    input:
        checked=data_checked,
        points=lambda w: task(w).staged_shards(w.split),
    output:
        places="<task>/shards/place/{split}.parquet",
    params:
        data=lambda w: {"tracks": task(w).inventory.splits[w.split].content},
        code=fingerprint("locate_tracks"),
    log:
        "<task>/logs/locate_tracks/{split}.log",
    resources:
        **cluster_resources(lambda w: task(w).costs.table(w.split)),
    conda:
        conda_environment
    script:
        "../scripts/locate_tracks.py"
