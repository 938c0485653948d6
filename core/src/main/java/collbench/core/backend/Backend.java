package collbench.core.backend;

import collbench.core.Named;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A library that moves data, found through {@code ServiceLoader}. Its constructor loads nothing native. */
public interface Backend extends Named {
    /** What only some backends can do. A flag that needs one is refused by name on the others. */
    enum Feature {
        SEVERAL_PROCESSES,
        SEVERAL_RANKS_PER_PROCESS,
        /** It moves data through the job's own MPI, which therefore starts even with no launcher. */
        USES_MPI,
        GRAPHS,
        REGISTRATION,
        CTA_POLICY
    }

    Set<Feature> features();

    /** The labels of the memories that it can use; the first is its natural one. */
    List<String> memories();

    /** The names that {@code --transport} may have. */
    List<String> transports();

    /** The names and versions of what it would use here, for {@code doctor}. It may load a library, but starts none. */
    default Map<String, String> installed(BackendOptions options) {
        return Map.of();
    }

    /**
     * Loads the library and checks what one process can check alone, on the main thread, before any memory is opened.
     * The job agrees on a failure here, so no rank is left waiting in {@link #connect}.
     */
    default void load(BackendOptions options) {}

    /**
     * Called by every worker thread of {@code group} together. The worker drives one rank for each of
     * {@code memories}, numbered from {@code group.member() * memories.size()}.
     */
    Communicator connect(Job group, List<Memory> memories, BackendOptions options);
}
