#!/usr/bin/env bash
# Runs SLURM until stdin closes. As the first process of its namespaces, it takes all with it.
set -euo pipefail
[[ $$ == 1 ]] || { echo "run this in new namespaces, as test_slurm.py does" >&2; exit 1; }

hostname localhost
ip link set lo up
# slurmctld resolves no address while 127.0.0.1 is the only one.
ip address add 127.0.0.2/8 dev lo
# The job-step plugin drops SLURM_CONF, so the config must be at its usual place.
mount --bind -o ro "$(dirname "$0")" /etc/slurm
export SLURM_CONF=/etc/slurm/slurm.conf
mount -t tmpfs -o mode=755 tmpfs /run
mkdir -p /run/cluster/{state,spool}
cd /run/cluster

mungekey --create --keyfile munge.key
munged --key-file "$PWD/munge.key" --socket "$PWD/munge.socket" \
    --pid-file "$PWD/munge.pid" --seed-file "$PWD/munge.seed" --log-file "$PWD/munge.log" >&2
slurmctld -D >&2 &
slurmd -D >&2 &

for _ in {1..120}; do
    if [[ $(sinfo --noheader --format %T) == idle ]]; then
        echo ready
        read -r || exit 0
    fi
    sleep 0.5
done
exit 1
