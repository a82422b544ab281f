rule measure_frames:
    """One feature set of a shard of maps."""
    input:
        checked=data_checked,
        maps=lambda w: task(w).features.maps(w.set, w.shard),
        weights=lambda w: task(w).features.weights(w.set),
    output:
        features="<task>/shards/{set}/{shard}.parquet",
    wildcard_constraints:
        set=sets_from(*MAPS),
    params:
        feature_set=lambda w: task(w).features.settings(w.set),
        code=lambda w: fingerprint("measure_frames", *task(w).features.code(w.set)),
    log:
        "<task>/logs/measure_frames/{set}/{shard}.log",
    resources:
        **cluster_resources(lambda w: task(w).costs.shard(w.shard, w.set)),
    conda:
        conda_environment
    script:
        "../scripts/measure_frames.py"


rule measure_tracks:
    """One feature set of a shard of tracks, or of perturbed copies of them."""
    input:
        checked=data_checked,
        points=lambda w: task(w).features.points(w.shard),
    output:
        features="<task>/shards/{set}/{shard}.parquet",
    wildcard_constraints:
        set=sets_from("points"),
    params:
        feature_set=lambda w: task(w).features.settings(w.set),
        data=lambda w: {"tracks": task(w).features.points_hash(w.shard)},
        perturbation=lambda w: task(w).features.copy(w.shard),
        code=lambda w: fingerprint("measure_tracks", *task(w).features.code(w.set)),
    log:
        "<task>/logs/measure_tracks/{set}/{shard}.log",
    resources:
        **cluster_resources(lambda w: task(w).costs.shard(w.shard, w.set)),
    conda:
        conda_environment
    script:
        "../scripts/measure_tracks.py"


rule locate_rows:
    """Where and when each row is. `place` leaves out the rows that cannot be judged."""
    input:
        checked=data_checked,
        rows=lambda w: task(w).piece(f"{w.split}-rows.parquet"),
        shards=lambda w: task(w).features.found_in_decoding(w.split),
    output:
        rows="<task>/feature_sets/{split}/rows.parquet",
        places="<task>/feature_sets/{split}/place.parquet",
    params:
        data=lambda w: task(w).hashes(f"{w.split}-rows.parquet"),
        code=fingerprint("locate_rows"),
        file=lambda w, input: task(w).inventory.splits[w.split].file,
    log:
        "<task>/logs/locate_rows/{split}.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/locate_rows.py"


rule gather_shards:
    """A set's shards as one file, in the order of the rows."""
    input:
        checked=data_checked,
        rows=lambda w: task(w).features.order(w.table),
        shards=lambda w: task(w).features.shards(w.table, w.set),
    output:
        features="<task>/feature_sets/{table}/{set}.parquet",
    wildcard_constraints:
        set=sets_from("columns", "points", *MAPS),
    params:
        data=lambda w: task(w).features.hashes(w.table, w.set),
        names=lambda w: {"reserved": task(w).features.reserved(w.set)},
        code=fingerprint("gather_shards"),
    log:
        "<task>/logs/gather_shards/{table}/{set}.log",
    resources:
        **cluster_resources(lambda w: task(w).costs.table(w.table)),
    conda:
        conda_environment
    script:
        "../scripts/gather_shards.py"


rule add_context:
    """A feature set that looks beyond one row: at its history, its neighbours or the weather."""
    input:
        unpack(lambda w: task(w).features.context(w.table, w.set)),
        checked=data_checked,
    output:
        features="<task>/feature_sets/{table}/{set}.parquet",
    wildcard_constraints:
        set=sets_from("context"),
    params:
        feature_set=lambda w: task(w).features.settings(w.set),
        table=lambda w: task(w).features.context_settings(w.table),
        names=lambda w: {"reserved": task(w).features.reserved(w.set)},
        code=lambda w: fingerprint("add_context", *task(w).features.code(w.set)),
    log:
        "<task>/logs/add_context/{table}/{set}.log",
    resources:
        **cluster_resources(lambda w: task(w).costs.table(w.table)),
    conda:
        conda_environment
    script:
        "../scripts/add_context.py"


rule join_features:
    """All sets side by side, for use elsewhere. Models read the sets, so a new one refits none."""
    input:
        checked=data_checked,
        sets=lambda w: task(w).features.files(w.table),
    output:
        table="<task>/features/{table}.parquet",
    wildcard_constraints:
        table="train|test|lone",
    params:
        code=fingerprint("join_features"),
    log:
        "<task>/logs/join_features/{table}.log",
    priority: -1
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/join_features.py"
