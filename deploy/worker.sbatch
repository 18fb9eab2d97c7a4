#!/usr/bin/env bash
# Twenty workers for a running `hstar serve`:
#
#   sbatch deploy/worker.sbatch
#
# The file of secrets sets DATABASE_URL and REDIS_URL. Keep it at mode 0600, on a disk that the nodes share.
#SBATCH --job-name=hstar-worker
#SBATCH --array=1-20
#SBATCH --cpus-per-task=8
#SBATCH --mem-per-cpu=1200M
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --signal=B:TERM@30
set -euo pipefail

set -a
source "${HSTAR_SECRETS:-$HOME/.config/hstar/cluster.env}"
set +a

# With exec the signal reaches the worker, which hands its work back. Its threads are the CPUs allotted.
exec hstar worker --idle-exit "${HSTAR_IDLE_SECONDS:-120}"
