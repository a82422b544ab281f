# `skyfold run --profile slurm`, or `snakemake --profile config/slurm`. See docs/cluster.md.
__use_yte__: true
__definitions__:
  - from subprocess import getoutput

# Jobs that train an AlexNet ask for a GPU. Without any, add `--set-resources fit_model:gpu=0`.
executor: slurm
jobs: 100
# Cheap rules run on the login node, which is shared.
local-cores: 2
# Memory and run time double with each attempt.
retries: 2
show-failed-logs: true
# A shared file system can be slow to show a file that another node wrote.
latency-wait: 60
# Most jobs are short. The plugin backs off by itself while none finishes.
slurm-init-seconds-before-status-checks: 8
# The plugin takes sacct wherever it is installed, and without accounting would wait for ever.
slurm-status-command: >-
  ?"sacct" if "accounting_storage/slurmdbd" in getoutput("scontrol show config") else "squeue"
