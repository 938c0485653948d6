package collbench.core.result;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The environment variables that configure the libraries. A result holds these and no others. */
public final class Settings {
    private static final Predicate<String> OF_A_LIBRARY = matching(
            "(NCCL|RCCL|UCX|UCC|HCOLL|SHARP|OMPI_MCA|PMIX_MCA|FI|OFI|CUDA|NVSHMEM|HIP|ROCR|HSA|MPICH|MPIR_CVAR|I_MPI)_.*");
    /** How a launcher steers its daemons, and hands a process its identity and the job's keys. */
    private static final Predicate<String> OF_THE_LAUNCHER = matching(
            "OMPI_MCA_((orte|prte|ess|plm|ras|routed)(_.*)?|pmix|PREFIXES|mca_base_component_path|initial_wdir|num_procs"
                    + "|num_restarts|cpu_type|shmem_RUNTIME_QUERY_hint|mpi_oversubscribe)|PMIX_MCA_(mca_base|ptl)_.*");

    private static final Predicate<String> SECRET =
            matching("(?i).*(_KEY|TOKEN|SECRET|PASSW|CREDENTIAL|_AUTH|UUID|_URI).*");

    private Settings() {}

    public static Map<String, String> of(Map<String, String> environment) {
        Map<String, String> settings = new TreeMap<>(environment);
        settings.keySet().removeIf(OF_A_LIBRARY.negate().or(OF_THE_LAUNCHER).or(SECRET));
        return settings;
    }

    private static Predicate<String> matching(String regex) {
        return java.util.regex.Pattern.compile(regex).asMatchPredicate();
    }
}
