#!/bin/sh
# One match as a Slurm array job: sbatch match.sbatch MATCH-OPTIONS...
# A task that is requeued goes on where it stopped. Afterwards: stoneline merge shard-* --out all
# --array=1-8 makes eight shards. --array=3 runs only the third of four, or of $SHARDS.
#SBATCH --job-name=stoneline-match
#SBATCH --array=1-4
#SBATCH --cpus-per-task=1

shards=4
if [ "$SLURM_ARRAY_TASK_COUNT" -gt 1 ] && [ "$SLURM_ARRAY_TASK_COUNT" = "${SLURM_ARRAY_TASK_MAX:-$SLURM_ARRAY_TASK_COUNT}" ]; then
    shards=$SLURM_ARRAY_TASK_COUNT
fi

exec stoneline match "$@" \
    --concurrency "$SLURM_CPUS_PER_TASK" \
    --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$shards}" \
    --out "shard-$SLURM_ARRAY_TASK_ID"
