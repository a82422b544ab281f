"""Skyfold: raw images and tracks to submission files. `docs/workflow.md` explains the design."""

from snakemake.utils import min_version

from skyfold.workflow.bridge import Bridge

min_version("9.27")

plan = Bridge(config, workflow.is_main_process)


wildcard_constraints:
    task="[^/]+",


rule all:
    """Every stage of every task."""
    default_target: True
    input:
        plan.targets(),


include: "rules/targets.smk"
include: "rules/maps.smk"
include: "rules/features.smk"
include: "rules/folds.smk"
include: "rules/oof.smk"
include: "rules/calibrate.smk"
include: "rules/ensemble.smk"
include: "rules/submit.smk"
include: "rules/deployment.smk"
include: "rules/report.smk"


onstart:
    plan.start(workflow)


onsuccess:
    plan.finish()
