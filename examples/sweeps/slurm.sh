#!/bin/sh
# One sweep as a Slurm array job. Run it in a folder that the nodes share. Arguments go to sbatch, such as
# --cpus-per-task=16 --time=30. A shard uses the CPUs that Slurm gives it, and resumes if it is requeued.
set -eu
shards=4
sweep='lifegen sweep --vary seed=1..1000 --vary density=0.2..0.6:0.1 --size 64 --out runs'
array=$(sbatch --parsable --job-name=lifegen --array="0-$((shards - 1))" "$@" \
    --wrap="$sweep --shard \$SLURM_ARRAY_TASK_ID/$shards")
# The last run does whatever a shard left undone, and writes the reports.
sbatch --job-name=lifegen-reports --dependency="afterany:${array%%;*}" "$@" --wrap="$sweep"
