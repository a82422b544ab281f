rule measure_frames:
    """Each frame's own features."""
    input:
        plan.inputs("measure_frames"),
    output:
        plan.task + "/shards/frames/{name}.parquet",
    log:
        plan.log("measure_frames", "{name}"),
    threads: 1
    resources:
        **plan.resources("measure_frames"),
    params:
        command=plan.arguments("measure_frames"),
    shell:
        "{params.command:q} > {log:q}"


rule measure_tracks:
    """Each track's own features."""
    input:
        plan.inputs("measure_tracks"),
    output:
        plan.task + "/shards/tracks/{name}.parquet",
    log:
        plan.log("measure_tracks", "{name}"),
    threads: 1
    resources:
        **plan.resources("measure_tracks"),
    params:
        command=plan.arguments("measure_tracks"),
    shell:
        "{params.command:q} > {log:q}"


rule fetch_weather:
    """Open-Meteo's archive for one site and period. Nodes may have no network."""
    input:
        plan.inputs("fetch_weather"),
    output:
        plan.task + "/archive/{name}.json",
    log:
        plan.log("fetch_weather", "{name}"),
    localrule: True
    threads: 1
    resources:
        **plan.resources("fetch_weather"),
    params:
        command=plan.arguments("fetch_weather"),
    shell:
        "{params.command:q} > {log:q}"


rule read_weather:
    """Weather files to one hourly table."""
    input:
        plan.inputs("read_weather"),
    output:
        plan.task + "/weather/{name}.parquet",
    log:
        plan.log("read_weather", "{name}"),
    localrule: True
    threads: 1
    resources:
        **plan.resources("read_weather"),
    params:
        command=plan.arguments("read_weather"),
    shell:
        "{params.command:q} > {log:q}"


rule join_features:
    """Shards to one table, with history, weather and flock context."""
    input:
        plan.inputs("join_features"),
    output:
        plan.task + "/features/{name}.parquet",
        plan.task + "/places/{name}.parquet",
    log:
        plan.log("join_features", "{name}"),
    threads: 1
    resources:
        **plan.resources("join_features"),
    params:
        command=plan.arguments("join_features"),
    shell:
        "{params.command:q} > {log:q}"
