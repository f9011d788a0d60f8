#!/bin/sh
# One match as a Slurm array job: sbatch match.sbatch MATCH-OPTIONS...
# A task that is requeued goes on where it stopped. Afterwards: stoneline merge shard-* --out all
#SBATCH --job-name=stoneline-match
#SBATCH --array=1-4
#SBATCH --cpus-per-task=1

exec stoneline match "$@" \
    --concurrency "$SLURM_CPUS_PER_TASK" \
    --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
    --out "shard-$SLURM_ARRAY_TASK_ID"
