for stage in STAGES:

    rule:
        name:
            stage
        input:
            stage_files(stage),
