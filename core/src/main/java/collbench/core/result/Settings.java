package collbench.core.result;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The environment variables that configure the libraries. A result holds these and no others. */
public final class Settings {
    private static final Predicate<String> OF_A_LIBRARY = matching(
            "(NCCL|RCCL|UCX|UCC|HCOLL|SHARP|OMPI_MCA|PMIX_MCA|FI|OFI|CUDA|NVSHMEM|HIP|ROCR|HSA|MPICH|MPIR_CVAR|I_MPI)_.*"
                    + "|MALLOC_(MMAP|TRIM)_THRESHOLD_");
    /** How a launcher steers its daemons, and hands a process its identity, its place and the job's keys. */
    private static final Predicate<String> OF_THE_LAUNCHER = matching(String.join(
            "|",
            // Open MPI's ORTE and PRRTE, any PMIx server, and Flux
            "OMPI_MCA_(orte|prte|ess|plm|ras|routed|pmix|schizo)(_.*)?",
            "OMPI_MCA_(PREFIXES|mca_base_component_path|initial_wdir|num_procs|num_restarts|cpu_type)",
            "OMPI_MCA_(shmem_RUNTIME_QUERY_hint|mpi_oversubscribe|pubsub_orte_server)",
            "PMIX_MCA_(mca_base_.*|ptl(_.*)?|pmix_hwloc_hole_kind)",
            // MPICH's Hydra
            "(MPIR_CVAR|MPICH)_(CH3_)?INTERFACE_HOSTNAME",
            // Intel's Hydra
            "I_MPI_(HYDRA|INFO|EXT_MPI_CALLS)_.*",
            "I_MPI_(PIN_(INFO|MAPPING|UNIT)|MPIRUN|NUMBER_OF_MPI_PROCESSES_PER_NODE)",
            // Slurm and PALS on Slingshot
            "FI_CXI_(COLL_(JOB_ID|JOB_STEP_ID|FABRIC_MGR_URL)|HWCOLL_(ADDRS_PER_JOB|MIN_NODES))"));

    /** With which a process joins its job. */
    private static final Predicate<String> JOB_KEY = matching("(?i).*(UUID|_URI).*");

    private Settings() {}

    public static Map<String, String> of(Map<String, String> environment) {
        Map<String, String> settings = new TreeMap<>(environment);
        settings.keySet()
                .removeIf(OF_A_LIBRARY.negate().or(OF_THE_LAUNCHER).or(JOB_KEY).or(Secrets::isSecretName));
        settings.keySet().removeIf(name -> isAllotted(name, environment));
        settings.replaceAll((_, value) -> Secrets.mask(value));
        return settings;
    }

    /**
     * Whether a variable that users set too holds what the scheduler gave this job, which changes from job to job. A
     * value that no scheduler would write is the user's.
     */
    private static boolean isAllotted(String name, Map<String, String> environment) {
        String value = environment.getOrDefault(name, "");
        return switch (name) {
            case "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES" ->
                value.matches("((\\d+|(GPU|MIG)-[\\w/-]+)(,|$))+")
                        && hasAny(environment, "SLURM_JOB_GPUS", "SLURM_STEP_GPUS", "FLUX_TASK_RANK");
            case "OMPI_MCA_btl_openib_if_include" -> hasAny(environment, "SLURM_JOB_NICS", "SLURM_STEP_NICS");
            case "OMPI_MCA_btl_vader_backing_directory", "OMPI_MCA_btl_sm_backing_directory" ->
                value.equals(environment.get("FLUX_JOB_TMPDIR"));
            default -> false;
        };
    }

    private static boolean hasAny(Map<String, String> environment, String... names) {
        return Stream.of(names).anyMatch(environment::containsKey);
    }

    private static Predicate<String> matching(String regex) {
        return java.util.regex.Pattern.compile(regex).asMatchPredicate();
    }
}
