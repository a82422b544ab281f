# Snakemake reads this beside the Snakefile. Skyfold's plan decides what is due, from receipts.
rerun-triggers: [mtime]
# Outputs appear whole, and a job without a receipt is due.
ignore-incomplete: true
# Skyfold locks the results folder itself, with a lock that a killed run does not leave behind.
nolock: true
scheduler: greedy
