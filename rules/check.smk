rule simulate_data:
    """The data of a task with `simulate: true`."""
    output:
        folder=directory("<task>/simulated"),
    params:
        simulator=lambda w: TASKS.simulator(w.task),
        code=lambda w: fingerprint("simulate_data", TASKS.simulator(w.task)),
    log:
        "<task>/logs/simulate_data.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/simulate_data.py"


checkpoint check_data:
    """Check a task's raw data, and stage it in pieces whose hashes tell later rules what changed."""
    input:
        unpack(lambda w: TASKS.raw_data(w.task)),
        records=lambda w: TASKS.records(w.task),
    output:
        checked="<task>/.state/checked",
        pieces=directory("<task>/inputs"),
    params:
        settings=lambda w: TASKS.reading(w.task),
        data=lambda w: TASKS.stamps(w.task),
        code=lambda w: fingerprint("check_data", TASKS.layout(w.task), *TASKS.readers(w.task)),
    log:
        "<task>/logs/check_data.log",
    localrule: True
    conda:
        conda_environment
    script:
        "../scripts/check_data.py"
