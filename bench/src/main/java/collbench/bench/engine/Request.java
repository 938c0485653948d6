package collbench.bench.engine;

import collbench.bench.engine.watch.Timeouts;
import collbench.core.backend.BackendOptions;
import collbench.core.backend.MemoryProvider;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The job that a command asks for.
 *
 * @param backend a backend's label, or {@link #AUTO}
 * @param options their memory may still be {@link #AUTO}
 * @param startingBinding the one through which MPI is started
 * @param gpusPerThread {@code -g}, whose mere presence insists on a GPU
 * @param rdmaRequired {@code --network rdma}
 */
public record Request(
        List<String> arguments,
        String backend,
        BackendOptions options,
        String startingBinding,
        int threads,
        OptionalInt gpusPerThread,
        Optional<Split> split,
        Timeouts timeouts,
        boolean rdmaRequired,
        Map<String, String> labels) {
    public static final String AUTO = "auto";

    /** For a process whose arguments were refused, and that joins the job only to say so. */
    public static final Request NONE = new Request(
            List.of(),
            AUTO,
            BackendOptions.plain(MemoryProvider.HOST, 1),
            BackendOptions.FFM,
            1,
            OptionalInt.empty(),
            Optional.empty(),
            Timeouts.DEFAULT,
            false,
            Map.of());

    /** Over MPI, with both bindings usable. Only their own MPI_Init makes the Java bindings so. */
    public Request onBothMpiBindings() {
        return new Request(
                arguments,
                "mpi",
                options,
                BackendOptions.MPIJAVA,
                threads,
                gpusPerThread,
                split,
                timeouts,
                rdmaRequired,
                labels);
    }
}
