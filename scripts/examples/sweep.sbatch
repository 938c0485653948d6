#!/bin/bash
# One sweep, with a rank for each GPU:  sbatch sweep.sbatch [OPTION...]
#SBATCH --job-name=collbench
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8
#SBATCH --exclusive
#SBATCH --time=00:15:00

# Load the MPI and NCCL modules here, and source your copy of a file from scripts/sites.
collbench=${COLLBENCH:-/opt/collbench}

# -g 1 makes a node that has lost its GPUs fail, where it would otherwise measure its CPUs.
srun --mpi=pmix "$collbench/bin/collbench" all_reduce,all_gather -b 8 -e 1G -f 2 -g 1 \
    --output "collbench-$SLURM_JOB_ID.json" "$@"
