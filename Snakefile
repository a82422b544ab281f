"""Skyfold: raw images, tracks and tables to submission files. See `docs/workflow.md`."""

from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"


rule all_stages:
    """Every stage of every task."""
    input:
        stage_files(),


include: "rules/stages.smk"
include: "rules/check.smk"
include: "rules/maps.smk"
include: "rules/features.smk"
include: "rules/weather.smk"
include: "rules/models.smk"
include: "rules/ensemble.smk"
include: "rules/deployment.smk"
include: "rules/report.smk"
