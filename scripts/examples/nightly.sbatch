#!/bin/bash
# Submit it every night from cron or scrontab. The job's exit code is the verdict.
#SBATCH --job-name=collbench-nightly
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8
#SBATCH --exclusive
#SBATCH --time=01:30:00
#SBATCH --signal=B:TERM@60

collbench=${COLLBENCH:-/opt/collbench}
data=${COLLBENCH_DATA:-$HOME/collbench}

# The time limit leaves room for retests: a night that is slow at every size takes three sweeps or more.
# They run in this allocation, and so on the same nodes.
# exec, so that the signal before the time limit reaches the script, which then turns its outputs red.
# -g 1 makes a node that has lost its GPUs fail, where it would otherwise measure its CPUs.
# --network rdma makes a night fail that would otherwise measure TCP.
exec "$collbench/scripts/nightly" --history "$data/history" --out "$data/$SLURM_JOB_PARTITION" \
    --launcher "srun --mpi=pmix" --match partition \
    -- all_reduce,all_gather -b 8 -e 1G -f 2 -g 1 --network rdma --label "partition=$SLURM_JOB_PARTITION" "$@"
