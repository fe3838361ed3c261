#!/bin/bash
# Runs the suite as a Slurm job array, waits, and merges the shards into OUT/merged. The exit status is the verdict.
#
#   SBATCH_GRES=gpu:1 SBATCH_PARTITION=drivers slurm-array.sh SHARDS OUT [ARGUMENT of clconform run...]
#
# OUT must be new, on a file system that the nodes share. CLCONFORM names the program, if it is not on PATH.
set -euo pipefail
clconform=${CLCONFORM:-clconform}

if [[ ${1:-} == --task ]]; then
    # A task that Slurm requeues, after a pre-emption or a node's failure, goes on where it stopped.
    exec "$clconform" run --shard "$SLURM_ARRAY_TASK_ID/$2" --out "$3/shard-$SLURM_ARRAY_TASK_ID" --resume "${@:4}"
fi

(($# >= 2)) || { echo "usage: $0 SHARDS OUT [ARGUMENT...]" >&2 && exit 2; }
out=$2
mkdir "$out"
# A task with a failure exits with 1. The merge judges the whole, and refuses if a shard is missing or cut short.
sbatch --wait --requeue --job-name clconform --array "1-$1" --output "$out/shard-%a.log" "$0" --task "$@" || true
exec "$clconform" merge "$out"/shard-*/ --out "$out/merged"
