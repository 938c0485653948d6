package collbench.bench.engine;

import collbench.core.backend.Job;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What the variables of a launcher say about this process. They say only that there is one, and what to expect: once MPI
 * has started, rank and size come from MPI.
 *
 * @param byLauncher false for a process that was started directly, in a batch script or an interactive shell too
 * @param processes the size to expect, or where the launcher does not tell, the least that it can be
 * @param variable the one that gave the rank
 */
public record LaunchInfo(boolean byLauncher, int rank, int processes, boolean tellsSize, String variable) {
    private static final LaunchInfo ALONE = new LaunchInfo(false, 0, 1);

    /** @param size empty for a launcher that has no such variable */
    private record Variables(String rank, String size) {}

    /** Inner launchers first: one that runs within a Slurm step leaves Slurm's variables to its ranks. */
    private static final List<Variables> LAUNCHERS = List.of(
            new Variables("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
            new Variables("MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"),
            new Variables("FLUX_TASK_RANK", "FLUX_JOB_SIZE"),
            new Variables("PMI_RANK", "PMI_SIZE"),
            new Variables("PMI_ID", ""),
            new Variables("PMIX_RANK", ""),
            new Variables("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
            new Variables("PALS_RANKID", ""),
            new Variables("ALPS_APP_PE", ""));

    public LaunchInfo(boolean byLauncher, int rank, int processes) {
        this(byLauncher, rank, processes, true, "");
    }

    public static LaunchInfo fromEnvironment() {
        return from(System.getenv());
    }

    static LaunchInfo from(Map<String, String> all) {
        Map<String, String> environment = new HashMap<>(all);
        environment.keySet().removeAll(SlurmShell.leftovers(all));
        if (SlurmShell.ownsPmix(environment)) {
            // Slurm's own variables also have the size.
            environment.remove("PMIX_RANK");
        }
        if (SlurmShell.hasStalePmi(environment)) {
            environment.remove("PMI_RANK");
        }
        for (Variables names : LAUNCHERS) {
            OptionalInt rank = number(environment, names.rank);
            OptionalInt size = number(environment, names.size);
            boolean slurm = names.rank.startsWith("SLURM");
            if (rank.isEmpty() || (slurm && size.isEmpty())) {
                continue;
            }
            // A step of one task is how people get a shell on a node.
            return slurm && size.getAsInt() == 1
                    ? ALONE
                    : new LaunchInfo(
                            true, rank.getAsInt(), size.orElse(rank.getAsInt() + 1), size.isPresent(), names.rank);
        }
        return ALONE;
    }

    /** If not, MPI is started only where it is to be measured. */
    public boolean mayHavePeers() {
        return processes > 1 || !tellsSize;
    }

    /**
     * The one that speaks for the job. Where MPI has made each process a world of its own, all are its rank 0, and
     * without a size the launcher's rank 0 cannot even know that.
     */
    public boolean isFirst(Job world) {
        return world.member() == 0 && (world.size() >= processes || rank == (tellsSize ? 0 : 1));
    }

    /**
     * This process's place in a launch that has no MPI, with the message that refuses it. Each process would otherwise
     * be a job of its own, and all would write one file.
     */
    public record WithoutMpi(int rank, String message) {}

    public Optional<WithoutMpi> withoutMpi(Map<String, String> environment) {
        String how = "; launch with mpirun, srun --mpi=pmix or, on Kubernetes, an MPIJob. To measure each process"
                + " alone, unset that variable and give each its own --output";
        // A job script may export WORLD_SIZE for other steps, but torchrun also runs within a step.
        boolean torchrun = !byLauncher || environment.containsKey("TORCHELASTIC_RUN_ID");
        int worldSize = number(environment, "WORLD_SIZE").orElse(1);
        if (torchrun && worldSize > processes) {
            return Optional.of(new WithoutMpi(
                    number(environment, "RANK").orElse(0),
                    "WORLD_SIZE=" + worldSize + " marks a launch by torchrun or its like, which has no MPI to join the"
                            + " processes" + how));
        }
        OptionalInt index = number(environment, "JOB_COMPLETION_INDEX");
        return byLauncher || index.isEmpty()
                ? Optional.empty()
                : Optional.of(new WithoutMpi(
                        index.getAsInt(),
                        "JOB_COMPLETION_INDEX marks an indexed Kubernetes job, which has no MPI to join the processes"
                                + how));
    }

    /**
     * Whether this rank, if it fails, should leave it to rank 0 to exit first. The mpirun of Open MPI 5.0.7 may crash when
     * ranks on several hosts fail at once, and then exits 139 in place of their status.
     */
    public boolean failsAfterRankZero(Map<String, String> environment) {
        return rank > 0
                && isOpenMpi5(environment)
                && number(environment, "OMPI_COMM_WORLD_LOCAL_SIZE").orElse(processes) < processes;
    }

    /** Whether the launcher is PRRTE, which is the mpirun of Open MPI from 5 on. */
    public static boolean isOpenMpi5(Map<String, String> environment) {
        return environment.containsKey("PRTE_LAUNCHED");
    }

    private static OptionalInt number(Map<String, String> environment, String name) {
        String value = environment.getOrDefault(name, "");
        return value.matches("\\d{1,9}") ? OptionalInt.of(Integer.parseInt(value)) : OptionalInt.empty();
    }
}
